// The files that make has embedded: clkit's own, and those of each project in this program or shared object.
#pragma once

#include <clkit/runtime/program.hpp>

#include <map>
#include <optional>
#include <set>
#include <string_view>

namespace clkit::detail {

/// One table, as shared/mk/embed.awk describes it.
struct Project {
  std::string name;
  std::map<std::string, std::string_view> files;
  std::vector<std::string> folders;  // from its -I options
  std::set<std::string> aliases;     // the second names of the files that were found in those
};

struct EmbeddedFile {
  std::string name;
  std::string_view text;
  const Project* project;  // where its includes are sought first
};

/// The program's own, and then its libraries. There is always one.
const std::vector<Project>& projects();

/// Null if the call may have been compiled for any of them.
const Project* project_of(const Caller& caller);

std::optional<EmbeddedFile> find_in_clkit(const std::string& name);

/// The file of `asker`, or else of the one project that has it, or else clkit's. "NAME/file" is the file of
/// the project NAME. Throws if that leaves a choice.
std::optional<EmbeddedFile> find_embedded(const std::string& name, const Project* asker);

/// For a message: the files of every project, as find_embedded() knows them.
std::vector<std::string> project_file_names();

/// Gives one of the project's files new contents. No other thread may be compiling.
void replace_embedded(const std::string& name, const std::string& contents);

}  // namespace clkit::detail
