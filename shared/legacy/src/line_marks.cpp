#include "support.hpp"

#include <algorithm>
#include <filesystem>

namespace clkit::legacy {
namespace {

namespace fs = std::filesystem;

struct File {
  std::string name, text;
};

/// The project's files that are small enough to be in the source, the longest first.
std::vector<File> candidates(const std::string& source) {
  constexpr size_t least_bytes = 16;  // a shorter text may be there by chance
  std::vector<File> files;
  const std::string folder = project_folder();
  std::error_code ignored;
  for (fs::recursive_directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored)) {
    const fs::path& path = entry->path();
    if (starts_with(path.filename(), ".") || ends_with(path, "~")) {
      entry.disable_recursion_pending();
    } else if (const auto size = entry->file_size(ignored); size >= least_bytes && size <= source.size()) {
      attempt(false, [&] { files.push_back({path.string().substr(folder.size()), read_file(path)}); });
    }
  }
  // Of a kernel file and its backup, such as sum.cl.bak, the first has the shorter name.
  std::sort(files.begin(), files.end(), [](const File& a, const File& b) {
    return std::tuple(b.text.size(), a.name.size(), a.name) <
           std::tuple(a.text.size(), b.name.size(), b.name);
  });
  return files;
}

std::string marked(const std::string& source, const std::vector<File>& files) {
  for (const File& file : files) {
    const size_t start = source.find(file.text);
    if (start == std::string::npos || contains(file.name, "\"")) continue;
    const size_t mark = starts_with(file.text, "\xEF\xBB\xBF") ? 3 : 0;
    return concat(marked(source.substr(0, start), files), "\n#line 1 \"", file.name, "\"\n",
                  file.text.substr(mark), "\n#line 1 \"<text>\"\n",
                  marked(source.substr(start + file.text.size()), files));
  }
  return source;
}

}  // namespace

std::string with_line_marks(const std::string& source) { return marked(source, candidates(source)); }

}  // namespace clkit::legacy
