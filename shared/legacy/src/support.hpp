// What the helpers share. They report failure by their results, and let no exception out.
#pragma once

#include <oclUtils.h>

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/device.hpp>

#include <optional>

namespace clkit::legacy {

inline shrBOOL to_bool(bool condition) { return condition ? shrTRUE : shrFALSE; }

/// A copy from malloc, with a NUL after it.
char* allocated_copy(const std::string& bytes);

/// Runs an action that may throw. With `verbose`, the cause of a failure goes to stderr.
template <class Action>
shrBOOL attempt(bool verbose, const Action& action) {
  try {
    action();
    return shrTRUE;
  } catch (const std::exception& failure) {
    if (verbose) fprintf(stderr, "error: %s\n", failure.what());
    return shrFALSE;
  }
}

/// An answer of one of the clGet...Info functions, as an array. Empty if the driver gives none.
template <class T, class Function, class... Keys>
std::vector<T> query_array(Function get_info, Keys... keys) {
  size_t size = 0;
  if (get_info(keys..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::vector<T> values(size / sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a handle
  if (size > 0 && get_info(keys..., size, values.data(), nullptr) != CL_SUCCESS) values.clear();
  return values;
}

template <class T>
T device_value(cl_device_id device, cl_device_info key) {
  const std::vector<T> values = query_array<T>(clGetDeviceInfo, device, key);
  return values.empty() ? T{} : values[0];
}

template <class Function, class... Keys>
std::string query_string(Function get_info, Keys... keys) {
  const std::vector<char> letters = query_array<char>(get_info, keys...);
  return letters.empty() ? "" : letters.data();
}

inline std::string device_text(cl_device_id device, cl_device_info key) {
  return query_string(clGetDeviceInfo, device, key);
}

inline bool has_extension(cl_device_id device, const char* name) {
  return contains(device_text(device, CL_DEVICE_EXTENSIONS), name);
}

struct Choice {
  cl_platform_id platform;
  cl_device_id device;
};

/// Device::best(). None if there is no device, which gets a notice, or while the choice is being made.
std::optional<Choice> best_choice();

using Folders = std::vector<std::string>;

/// The folder, which ends in a slash, and its data/, src/ and inc/.
Folders with_subfolders(const std::string& folder);
/// The path of a readable file in the first of these folders that has it, or "".
std::string find_in(const Folders& folders, const std::string& name);

/// The folder that the program was built from, ending in a slash. "" if it is unknown or gone.
std::string project_folder();
/// The path of a file there, or in its data/, src/ or inc/. "" if there is none.
std::string find_in_project(const std::string& name);

/// Kernel text with a #line before each whole file of the project that is in it, however that was read.
std::string with_line_marks(const std::string& source);

/// Logs the end of a failed check: calls `cleanup`, or else exits.
inline void give_up(void (*cleanup)(int), int code) {
  if (cleanup) return cleanup(code);
  shrLogEx(LOGBOTH | CLOSELOG, 0, "Exiting...\n");
  exit(code);
}

}  // namespace clkit::legacy
