#include <clkit/runtime/drivers.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/opencl.hpp>

#include <dlfcn.h>
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>

namespace clkit::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* vendors_variable = "OCL_ICD_VENDORS";

// Containers get NVIDIA's library without its .icd file, and board images often do the same with Arm's.
constexpr const char* known_drivers[] = {
    "libnvidia-opencl.so.1", "libMaliOpenCL.so.1", "libmali.so.1", "libmali.so", "libMali.so",
    "libamdocl64.so"};

std::string vendors_folder() {
  const std::string chosen = environment("OPENCL_VENDOR_PATH");
  return chosen.empty() ? "/etc/OpenCL/vendors" : chosen;
}

// The address tells drivers apart, whichever name or thin wrapper they were opened by.
void* driver_entry(const std::string& library) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  return handle ? dlsym(handle, "clGetExtensionFunctionAddress") : nullptr;
}

void scan() {
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
}

// A private folder of .icd files is the one way that both ocl-icd and Khronos's loader accept.
void scan_with(const std::vector<std::string>& extra_libraries) {
  std::string folder = (fs::temp_directory_path() / "clkit-vendors-XXXXXX").string();
  if (!mkdtemp(folder.data())) throw Error("cannot make the folder " + folder);

  for (const Registration& driver : registered_drivers()) {
    write_file(folder + "/" + file_name_of(driver.file), driver.library + "\n");
  }
  for (const std::string& library : extra_libraries)
    write_file(folder + "/" + library + ".icd", library + "\n");

  setenv(vendors_variable, (folder + "/").c_str(), 1);
  scan();
  unsetenv(vendors_variable);  // child processes must not inherit a deleted folder
  fs::remove_all(folder);
}

void find_and_scan() {
  if (!environment(vendors_variable).empty()) return;  // the user has chosen the drivers

  const std::vector<std::string> libraries = unregistered_drivers();
  if (libraries.empty()) return;
  try {
    scan_with(libraries);
  } catch (const std::exception& failure) {
    notice(concat("cannot load an unregistered driver: ", failure.what()));
  }
  for (const std::string& library : libraries) {
    notice(concat("found the driver ", library, ", which has no .icd file. To register it: echo ", library,
                  " | sudo tee ", vendors_folder(), "/", library.substr(3, library.find('.') - 3), ".icd"));
  }
}

}  // namespace

std::vector<Registration> registered_drivers() {
  std::vector<Registration> drivers;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(vendors_folder(), no_folder)) {
    if (entry.path().extension() != ".icd") continue;
    try {
      const std::string contents = read_file(entry.path());
      drivers.push_back({entry.path(), contents.substr(0, contents.find('\n'))});
    } catch (const InputError&) {
      continue;  // the loader passes over an unreadable file too
    }
  }
  return drivers;
}

std::vector<std::string> unregistered_drivers() {
  std::vector<std::string> libraries;
  std::vector<void*> seen;
  for (const char* library : known_drivers) {
    void* entry = driver_entry(library);
    if (!entry) continue;

    // ocl-icd would list the platform twice if a registered driver were added again.
    for (const Registration& driver : registered_drivers()) seen.push_back(driver_entry(driver.library));

    if (std::find(seen.begin(), seen.end(), entry) == seen.end()) libraries.emplace_back(library);
    seen.push_back(entry);
  }
  return libraries;
}

void load_drivers() {
  // Recursive, because the scan's own call comes back here through loader_hooks.cpp.
  static std::recursive_mutex mutex;
  static bool started = false;
  const std::lock_guard<std::recursive_mutex> lock(mutex);
  if (!std::exchange(started, true)) find_and_scan();
}

}  // namespace clkit::detail
