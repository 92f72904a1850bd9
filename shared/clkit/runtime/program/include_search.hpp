// Finds an included file as a compiler would, among the files on disk and the embedded ones.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

struct Project;

struct SourceFile {
  std::string name;
  bool on_disk = false;
  size_t next_folder = 0;  // where its #include_next goes on
  std::string_view embedded_text{};

  /// The same for every name of one file.
  std::string identity() const;
  std::string read() const;
};

class IncludeSearch {
 public:
  /// `folders` are on disk. The project's -I folders come after them, then its own and `library_folder`.
  /// Other projects' files come last. `project` is null if it is not known.
  IncludeSearch(const std::vector<std::string>& folders, const std::string& library_folder,
                const Project* project);

  /// `wanted` has its quotes or angle brackets. `next` is for #include_next.
  std::optional<SourceFile> find(const std::string& wanted, const SourceFile& includer, bool next) const;

 private:
  std::optional<SourceFile> find_at(const std::string& path, bool on_disk, size_t next_folder) const;

  std::vector<std::string> folders_;
  size_t folders_on_disk_;
  const Project* project_;
};

/// Throws InputError for more text than a kernel file may have.
void require_modest(const std::string& name, uint64_t bytes, size_t lines);
/// Reads a kernel file, unless it is too large to be one.
std::string read_source_file(const std::string& path);

}  // namespace clkit::detail
