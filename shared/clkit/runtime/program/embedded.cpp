#include <clkit/runtime/program/embedded.hpp>

#include <clkit/embedded.h>

#include <cstdint>
#include <cstring>

// Made by shared/mk/embed.awk. They are hidden, so that no shared object sees another's.
#pragma GCC visibility push(hidden)
extern "C" const char clkit_library_files[];
extern "C" const char clkit_project_files[] __attribute__((weak));
// The linker joins the tables of library projects in one section, and names its ends.
extern "C" __attribute__((weak)) const char __start_clkit_libraries[], __stop_clkit_libraries[];
#pragma GCC visibility pop

namespace clkit::detail {
namespace {

/// Leaves `entry` just past the table.
Project read_table(const char*& entry) {
  Project project;
  while (*entry) {
    const std::string name = entry;
    entry += name.size() + 1;
    uint32_t size;
    std::memcpy(&size, entry, sizeof size);
    project.files[name] = {entry + sizeof size, size};
    entry += sizeof size + size;
  }
  ++entry;

  for (const std::string& line : split(std::string(project.files["-"]), "\n")) {
    if (line[0] == 'N') project.name = line.substr(1);
    if (line[0] == 'I') project.folders.push_back(line.substr(1));
    if (line[0] == '=') project.aliases.insert(line.substr(1));
  }
  project.files.erase("-");
  return project;
}

std::vector<Project> read_projects() {
  std::vector<Project> all;
  if (const char* entry = clkit_project_files) all.push_back(read_table(entry));
  for (const char* entry = __start_clkit_libraries; entry < +__stop_clkit_libraries;)
    all.push_back(read_table(entry));
  if (all.empty()) all.emplace_back();
  return all;
}

std::vector<Project>& tables() {
  static std::vector<Project>& all = *new std::vector<Project>(read_projects());
  return all;
}

std::optional<EmbeddedFile> find_in(const Project& project, const std::string& name) {
  const auto found = project.files.find(name);
  if (found == project.files.end()) return std::nullopt;
  return EmbeddedFile{name, found->second, &project};
}

std::optional<EmbeddedFile> find_in_projects(const std::string& name) {
  std::optional<EmbeddedFile> found, by_alias;
  for (const Project& project : projects()) {
    const auto file = find_in(project, name);
    if (!file) continue;
    if (project.aliases.count(name) || starts_with(name, "clkit/")) {
      if (!by_alias) by_alias = file;
    } else if (found) {
      throw Error(concat("the projects ", found->project->name, " and ", project.name, " both have a file \"",
                         name, "\", and this call does not show which is meant. Write \"",
                         found->project->name, "/", name, "\" or \"", project.name, "/", name, "\"."));
    } else {
      found = file;
    }
  }
  return found ? found : by_alias;
}

}  // namespace

const std::vector<Project>& projects() { return tables(); }

// The linker keeps one copy of an inline function or a template, such as std::make_unique<Program>, for all
// projects. Only a call in a project's own files is sure to be that project's.
const Project* project_of(const Caller& caller) {
  if (starts_with(caller.file, "/") || starts_with(caller.file, "../")) return nullptr;
  if (!*caller.library) return &projects().front();
  for (const Project& project : projects()) {
    if (project.name == caller.library) return &project;
  }
  return nullptr;
}

std::optional<EmbeddedFile> find_in_clkit(const std::string& name) {
  static const Project& clkit = *new Project([] {
    const char* entry = clkit_library_files;
    return read_table(entry);
  }());
  auto file = find_in(clkit, name);
  if (file) file->project = &projects().front();  // which may have its own versions of clkit's headers
  return file;
}

std::optional<EmbeddedFile> find_embedded(const std::string& name, const Project* asker) {
  if (auto file = asker ? find_in(*asker, name) : std::nullopt) return file;
  if (auto file = find_in_projects(name)) return file;
  if (auto file = find_in_clkit(name)) return file;
  for (const Project& project : projects()) {
    if (starts_with(name, project.name + "/")) return find_in(project, name.substr(project.name.size() + 1));
  }
  return std::nullopt;
}

std::vector<std::string> project_file_names() {
  std::vector<std::string> names;
  for (const Project& project : projects()) {
    for (const auto& [name, text] : project.files)
      names.push_back(projects().size() > 1 ? concat(project.name, "/", name) : name);
  }
  return names;
}

void replace_embedded(const std::string& name, const std::string& contents) {
  static std::map<std::string, std::string> replacements;
  tables().front().files[name] = replacements[name] = contents;
}

}  // namespace clkit::detail

const char* clkit_embedded_file_for(const char* library, const char* caller, const char* name,
                                    size_t* size) try {
  const auto file = clkit::detail::find_embedded(name, clkit::detail::project_of({library, caller}));
  if (!file) return nullptr;
  std::string_view text = file->text;
  if (text.substr(0, 3) == "\xEF\xBB\xBF") text.remove_prefix(3);
  *size = text.size();
  return text.data();
} catch (const clkit::Error& failure) {
  clkit::notice(failure.what());
  return nullptr;
}

const char*(clkit_embedded_file)(const char* name, size_t* size) {
  return clkit_embedded_file_for("", "", name, size);
}
