#include <clkit/runtime/program/include_search.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/program/embedded.hpp>

#include <algorithm>
#include <filesystem>

namespace clkit::detail {

namespace fs = std::filesystem;

void require_modest(const std::string& name, uint64_t bytes, size_t lines) {
  constexpr size_t most_bytes = 16 << 20, most_lines = 500'000;
  if (bytes <= most_bytes && lines <= most_lines) return;
  throw InputError(concat(name, ": a kernel file, with all that it includes, may have up to ",
                          describe_bytes(most_bytes), " and ", most_lines,
                          " lines. Pass large tables in a buffer."));
}

std::string read_source_file(const std::string& path) {
  require_modest(path, InputFile(path).size(), 0);
  return read_file(path);
}

std::string SourceFile::identity() const {
  std::error_code failure;
  const std::string path = on_disk ? fs::canonical(name, failure).string() : "";
  return path.empty() ? name : path;
}

std::string SourceFile::read() const {
  return on_disk ? read_source_file(name) : std::string(find_embedded(name).value_or(""));
}

IncludeSearch::IncludeSearch(const std::vector<std::string>& folders, const std::string& library_folder)
    : folders_(folders), folders_on_disk_(folders.size()) {
  for (const std::string& line : split(std::string(find_embedded(embedded_folders).value_or("")), "\n"))
    (line[0] == 'I' ? folders_ : aliases_).push_back(line.substr(1));
  folders_.insert(folders_.end(), {"", library_folder});
}

std::optional<SourceFile> IncludeSearch::find_at(const std::string& path, bool on_disk,
                                                 size_t next_folder) const {
  const std::string name = fs::path(path).lexically_normal();
  if (on_disk) {
    std::error_code ignored;
    if (!is_file(path)) return std::nullopt;
    // After a link, ".." leads elsewhere than the name suggests.
    return SourceFile{fs::equivalent(path, name, ignored) ? name : path, true, next_folder};
  }
  if (!find_embedded(name) || std::count(aliases_.begin(), aliases_.end(), name) > 0) return std::nullopt;
  return SourceFile{name, false, next_folder};
}

std::optional<SourceFile> IncludeSearch::find(const std::string& wanted, const SourceFile& includer,
                                              bool next) const {
  const fs::path name = wanted.substr(1, wanted.size() - 2);
  const std::string beside = folder_of(includer.name) / name;
  const size_t first_folder = next ? includer.next_folder : 0;
  if (name.is_absolute() || (wanted[0] == '"' && first_folder == 0)) {
    if (auto file = find_at(beside, includer.on_disk || name.is_absolute(), includer.next_folder))
      return file;
  }
  for (size_t index = first_folder; index < folders_.size(); ++index) {
    if (auto file = find_at(folders_[index] / name, index < folders_on_disk_, index + 1)) return file;
  }
  // A file that is read at run time may have left its neighbours to the embedding.
  return wanted[0] == '"' && !next ? find_at(beside, false, 0) : std::nullopt;
}

}  // namespace clkit::detail
