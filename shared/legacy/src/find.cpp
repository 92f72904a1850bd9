#include "support.hpp"

namespace clkit::legacy {
namespace {

/// The old SDK's search above the working folder. It finds a project by its program's name.
Folders outer_folders(const std::string& program) {
  Folders folders;
  const auto add = [&](const std::string& folder) {
    for (const std::string& place : with_subfolders(folder)) folders.push_back(place);
  };
  const auto add_projects = [&](std::initializer_list<const char*> parents) {
    for (const char* parent : parents) {
      if (!program.empty()) add(parent + program + "/");
    }
  };
  add("../");
  add_projects({"../OpenCL/src/", "../C/src/", "../DirectCompute/src/"});
  add("../../");
  folders.emplace_back("../../../");
  add_projects({"../../../src/", "../../../sandbox/"});
  return folders;
}

std::string find_file(const std::string& name, const std::string& program) {
  if (starts_with(name, "/")) return find_in({""}, name);

  Folders near = with_subfolders("./");
  if (!program.empty()) near.insert(near.end() - 1, "./src/" + program + "/data/");
  std::string path = find_in(near, name);
  if (path.empty()) path = find_in_project(name);
  return path.empty() ? find_in(outer_folders(program), name) : path;
}

}  // namespace
}  // namespace clkit::legacy

char* shrFindFilePath(const char* name, const char* argv0) {
  if (!name) return nullptr;
  const std::string path = clkit::legacy::find_file(name, argv0 ? clkit::file_name_of(argv0) : "");
  return path.empty() ? nullptr : clkit::legacy::allocated_copy(path);
}
