#include <clkit/runtime/device/drivers.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/device/process.hpp>
#include <clkit/runtime/opencl.hpp>

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>

namespace clkit::detail {
namespace {

namespace fs = std::filesystem;

using ListPlatforms = cl_int (*)(cl_uint, cl_platform_id*, cl_uint*);

constexpr const char* vendors_variable = "OCL_ICD_VENDORS";
constexpr const char* mali_libraries[] = {"libMaliOpenCL.so.1", "libmali.so.1", "libmali.so", "libMali.so"};

// The scan's own call comes back through loader_hooks.cpp, so the lock is recursive.
std::recursive_mutex scan_mutex;
bool scan_started = false;

// Libraries stay open: few drivers survive being unloaded.
template <class Function = void*>
Function symbol(const std::string& library, const char* name) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  return reinterpret_cast<Function>(handle ? dlsym(handle, name) : nullptr);
}

ListPlatforms icd_entry(const std::string& library) {
  const auto look_up = symbol<void* (*)(const char*)>(library, "clGetExtensionFunctionAddress");
  return reinterpret_cast<ListPlatforms>(look_up ? look_up("clIcdGetPlatformIDsKHR") : nullptr);
}

cl_platform_id first_platform(ListPlatforms list) {
  cl_platform_id platform = nullptr;
  if (list) list(1, &platform, nullptr);
  return platform;
}

bool loader_uses(const std::string& library) {
  cl_platform_id wanted = first_platform(icd_entry(library));
  std::vector<cl_platform_id> platforms(64);
  clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
  return wanted && std::count(platforms.begin(), platforms.end(), wanted) > 0;
}

bool has_device_of_its_own(const std::string& library) {
  cl_platform_id platform = first_platform(symbol<ListPlatforms>(library, "clGetPlatformIDs"));
  const auto list_devices = symbol<decltype(&clGetDeviceIDs)>(library, "clGetDeviceIDs");
  cl_uint count = 0;
  if (platform && list_devices) list_devices(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  return count > 0;
}

bool user_chose_drivers() { return !environment(vendors_variable).empty(); }

// After a pause, Linux tends to wake all of PoCL's threads on one core, and a short kernel then takes
// twice as long. PoCL pins thread i to core i, which is right only for a process that has every core.
void pin_pocl_threads() {
  cpu_set_t allowed;
  const bool has_every_core = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                              CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_CONF);
  const std::string user_settings =
      environment("POCL_MAX_PTHREAD_COUNT") + environment("POCL_CPU_MAX_CU_COUNT");
  if (has_every_core && user_settings.empty()) setenv("POCL_AFFINITY", "1", /*overwrite*/ 0);
}

void add_unregistered_drivers() {
  std::vector<std::string> libraries, added;
  for (const Registration& driver : registered_drivers()) libraries.push_back(driver.library);
  for (const std::string& candidate : known_drivers()) {
    if (!is_icd(candidate) || is_linked_directly(candidate)) continue;
    // ocl-icd would list the platform twice if a driver were named twice.
    const auto is_candidate = [&](const std::string& library) { return same_driver(candidate, library); };
    if (std::any_of(libraries.begin(), libraries.end(), is_candidate)) continue;
    libraries.push_back(candidate);
    added.push_back(candidate);
  }
  if (added.empty()) return;

  scan_only(libraries);
  for (const std::string& library : added) {
    if (!loader_uses(library)) continue;
    notice(concat("found the driver ", library,
                  ", which has no .icd file. To register it: ", registration_command(library)));
  }
}

}  // namespace

std::string vendors_folder() {
  const std::string chosen = environment("OPENCL_VENDOR_PATH");
  return chosen.empty() ? "/etc/OpenCL/vendors" : chosen;
}

Registration read_registration(const std::string& file) {
  const std::string contents = is_file(file) && access(file.c_str(), R_OK) == 0 ? read_file(file) : "";
  return {file, contents.substr(0, contents.find('\n'))};
}

std::vector<Registration> registered_drivers(const std::string& folder) {
  std::vector<Registration> drivers;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, no_folder)) {
    if (entry.path().extension() == ".icd") drivers.push_back(read_registration(entry.path()));
  }
  std::sort(drivers.begin(), drivers.end(), [](const auto& a, const auto& b) { return a.file < b.file; });
  return drivers;
}

// Containers get NVIDIA's library without its .icd file, and board images often do the same with Arm's.
std::vector<std::string> known_drivers() {
  std::vector<std::string> libraries = {"libnvidia-opencl.so.1", "libamdocl64.so"};
  libraries.insert(libraries.end(), std::begin(mali_libraries), std::end(mali_libraries));
  return libraries;
}

bool is_icd(const std::string& library) { return icd_entry(library) != nullptr; }

// The address tells drivers apart, whichever name or thin wrapper they were opened by.
bool same_driver(const std::string& library, const std::string& other) {
  void* entry = symbol(library, "clGetExtensionFunctionAddress");
  return entry && !other.empty() && entry == symbol(other, "clGetExtensionFunctionAddress");
}

bool is_linked_directly(const std::string& library) {
  void* entry = symbol(library, "clGetPlatformIDs");
  return entry && entry == dlsym(RTLD_NEXT, "clGetPlatformIDs");
}

std::string shell_word(const std::string& text) {
  if (text.find_first_of(" \t\n'\"\\$`&|;<>()*?[]{}~#!") == std::string::npos) return text;
  std::string word = "'";
  for (char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string registration_command(const std::string& library) {
  const std::string name = library.substr(3, library.find('.') - 3);
  const std::string folder = vendors_folder();
  return concat(fs::exists(folder) ? "" : "sudo mkdir -p " + shell_word(folder) + " && ", "echo ", library,
                " | sudo tee ", shell_word(concat(folder, "/", name, ".icd")));
}

// A private folder of .icd files is the one way that both ocl-icd and Khronos's loader accept.
void scan_only(const std::vector<std::string>& libraries) {
  const std::lock_guard<std::recursive_mutex> lock(scan_mutex);
  scan_started = true;

  std::string folder = (fs::temp_directory_path() / "clkit-vendors-XXXXXX").string();
  if (!mkdtemp(folder.data())) throw Error("cannot make the folder " + folder);
  for (size_t i = 0; i < libraries.size(); ++i) {
    if (!libraries[i].empty()) write_file(concat(folder, "/", i, ".icd"), libraries[i] + "\n");
  }

  setenv(vendors_variable, (folder + "/").c_str(), 1);
  cl_uint count = 0;
  clGetPlatformIDs(0, nullptr, &count);
  unsetenv(vendors_variable);  // child processes must not inherit a deleted folder
  fs::remove_all(folder);
}

std::unique_lock<std::recursive_mutex> load_drivers() {
  std::unique_lock<std::recursive_mutex> lock(scan_mutex);
  if (std::exchange(scan_started, true)) return lock;
  watch_for_fork();
  pin_pocl_threads();
  replace_unwritable_cache();
  try {
    if (!user_chose_drivers()) add_unregistered_drivers();
  } catch (const std::exception& failure) {
    notice(concat("cannot load an unregistered driver: ", failure.what()));
  }
  return lock;
}

void restart_on_direct_driver(char** argv) {
  const std::string preloaded = environment("LD_PRELOAD");
  if (user_chose_drivers() || contains(lowercase(preloaded), "libmali") || contains(preloaded, "oclgrind"))
    return;

  for (const char* library : mali_libraries) {
    if (is_icd(library) || is_linked_directly(library)) return;
    if (!has_device_of_its_own(library)) continue;
    setenv("LD_PRELOAD", trim(concat(preloaded, " ", library)).c_str(), 1);
    execv("/proc/self/exe", argv);
    notice(concat("the loader cannot use the driver ", library, ". Run with LD_PRELOAD=", library));
    return;
  }
}

}  // namespace clkit::detail
