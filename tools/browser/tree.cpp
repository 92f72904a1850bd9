#include "tree.hpp"

#include "limits.hpp"

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace fs = std::filesystem;

Tree::Tree(const std::string& folder) : folder_(fs::canonical(folder)) {}

bool Tree::has(const std::string& path) const {
  if (path.find('\0') != std::string::npos) return false;
  std::error_code failure;
  const std::string real = fs::canonical(folder_ + "/" + path, failure);
  return !failure && clkit::starts_with(real, folder_ + "/") &&
         !clkit::contains(real.substr(folder_.size()), "/.") && fs::is_regular_file(real, failure);
}

std::string Tree::read(const std::string& path, size_t most_bytes) const {
  if (!has(path)) throw Refusal(404, "There is no such file.");
  if (fs::file_size(folder_ + "/" + path) > most_bytes) {
    throw Refusal(413, clkit::concat(path, " is larger than ", clkit::describe_bytes(most_bytes), "."));
  }
  return clkit::read_file(folder_ + "/" + path);
}

int Tree::open(const std::string& path) const {
  const int file = has(path) ? ::open((folder_ + "/" + path).c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) throw Refusal(404, "There is no such file.");
  return file;
}

std::vector<std::string> Tree::files(const std::string& subfolder) const {
  std::vector<std::string> paths;
  std::error_code failure;
  fs::recursive_directory_iterator entry(fs::path(folder_) / subfolder,
                                         fs::directory_options::skip_permission_denied, failure);
  for (; !failure && entry != fs::end(entry) && paths.size() < limits::listed_files;
       entry.increment(failure)) {
    if (entry->path().filename().string()[0] == '.') entry.disable_recursion_pending();
    const std::string path = entry->path().lexically_relative(folder_);
    if (has(path)) paths.push_back(path);
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::string media_type(const std::string& path) {
  static const std::map<std::string, std::string> types = {{".png", "image/png"},
                                                           {".jpg", "image/jpeg"},
                                                           {".jpeg", "image/jpeg"},
                                                           {".gif", "image/gif"},
                                                           {".svg", "image/svg+xml"}};
  const auto found = types.find(clkit::lowercase(fs::path(path).extension()));
  return found == types.end() ? "application/octet-stream" : found->second;
}

bool is_picture(const std::string& path) { return clkit::starts_with(media_type(path), "image/"); }

bool is_source(const std::string& path) {
  static const std::set<std::string> endings = {".cpp", ".hpp", ".c",  ".h",  ".cl",  ".clh",
                                                ".cu",  ".mk",  ".py", ".sh", ".awk", ".cmake"};
  return endings.count(fs::path(path).extension()) > 0 || clkit::file_name_of(path) == "Makefile";
}
