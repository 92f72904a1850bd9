// No old name is defined here, in choice.cpp or in line_marks.cpp. The hooks bring these files into every
// program, and a project may have its own copies of the helpers.

#include "support.hpp"

#include <unistd.h>

#include <climits>

// From the program's folder to the project's. project.mk defines it.
extern "C" const char clkit_way_home[] __attribute__((weak));

namespace clkit::legacy {
namespace {

std::string real_path(const std::string& path) {
  char resolved[PATH_MAX];
  return realpath(path.c_str(), resolved) ? resolved : "";
}

}  // namespace

char* allocated_copy(const std::string& bytes) {
  void* copy = malloc(bytes.size() + 1);
  return copy ? static_cast<char*>(memcpy(copy, bytes.c_str(), bytes.size() + 1)) : nullptr;
}

Folders with_subfolders(const std::string& folder) {
  return {folder, folder + "data/", folder + "src/", folder + "inc/"};
}

std::string find_in(const Folders& folders, const std::string& name) {
  for (const std::string& folder : folders) {
    if (is_file(folder + name) && access((folder + name).c_str(), R_OK) == 0) return folder + name;
  }
  return "";
}

std::string project_folder() {
  if (!clkit_way_home) return "";
  const std::string folder = real_path(folder_of(real_path("/proc/self/exe")) + clkit_way_home);
  return folder.empty() ? "" : folder + "/";
}

std::string find_in_project(const std::string& name) {
  const std::string folder = project_folder();
  return folder.empty() ? "" : find_in(with_subfolders(folder), name);
}

}  // namespace clkit::legacy
