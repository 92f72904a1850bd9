#include <clkit/runtime/program/include_search.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/program/embedded.hpp>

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

std::string SourceFile::read() const { return on_disk ? read_source_file(name) : std::string(embedded_text); }

IncludeSearch::IncludeSearch(const std::vector<std::string>& folders, const std::string& library_folder,
                             const Project* project)
    : folders_(folders),
      folders_on_disk_(folders.size()),
      project_(project || projects().size() > 1 ? project : &projects().front()) {
  if (project_) folders_.insert(folders_.end(), project_->folders.begin(), project_->folders.end());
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
  const bool is_own = project_ && project_->files.count(name) && !project_->aliases.count(name);
  const auto file = is_own ? find_embedded(name, project_) : find_in_clkit(name);
  if (!file) return std::nullopt;
  return SourceFile{name, false, next_folder, file->text};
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
  if (next) return std::nullopt;
  // A file that is read at run time may have left its neighbours to the embedding.
  if (auto file = wanted[0] == '"' ? find_at(beside, false, 0) : std::nullopt) return file;

  // Text that is made at run time may include a library's file, which make could not foresee.
  for (const fs::path& path : {fs::path(beside), name}) {
    const auto file = projects().size() > 1 ? find_embedded(path.lexically_normal(), nullptr) : std::nullopt;
    if (file) return SourceFile{concat(file->project->name, "/", file->name), false, 0, file->text};
  }
  return std::nullopt;
}

}  // namespace clkit::detail
