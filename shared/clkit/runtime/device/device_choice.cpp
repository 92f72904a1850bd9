// Lists the devices, ranks them, and finds the one that a user names.

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/device/drivers.hpp>
#include <clkit/runtime/device/process.hpp>

#include <algorithm>
#include <tuple>

namespace clkit {
namespace {

constexpr cl_int platform_not_found = -1001;

std::vector<cl_platform_id> platforms() {
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status == platform_not_found || (status == CL_SUCCESS && count == 0)) return {};
  check(status, "list the OpenCL platforms");
  std::vector<cl_platform_id> ids(count);
  check(clGetPlatformIDs(count, ids.data(), nullptr), "list the OpenCL platforms");
  return ids;
}

std::vector<cl_device_id> devices_of(cl_platform_id platform) {
  cl_uint count = 0;
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_device_id> ids(count);
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr),
        "list a platform's devices");
  return ids;
}

bool is_gpu(const Device& device) {
  return (device.info().type & CL_DEVICE_TYPE_GPU) && !(device.info().type & CL_DEVICE_TYPE_CPU);
}

// Greater is better. Compute units compare fairly only within one kind of device, so kind comes first.
auto merit(const Device& device) {
  const DeviceInfo& info = device.info();
  const bool usable = info.opencl_version >= 120 && device.query<cl_bool>(CL_DEVICE_AVAILABLE) &&
                      device.query<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE);
  return std::make_tuple(usable, !device.traits().simulator, device.traits().large, is_gpu(device),
                         info.has_fp64, info.compute_units * info.clock_mhz);
}

std::vector<Device> all_or_explain() {
  std::vector<Device> devices = Device::all();
  if (!devices.empty()) return devices;

  const bool no_platform = platforms().empty();
  if (const std::string cache = no_platform ? "" : detail::unwritable_cache(); !cache.empty()) {
    throw Error(concat("no OpenCL driver has a device, and PoCL's needs to write the folder ", cache,
                       ". Set XDG_CACHE_HOME to a folder that can be written."),
                CL_DEVICE_NOT_FOUND);
  }
  const std::string chosen = environment("OCL_ICD_VENDORS");
  throw Error(
      concat(no_platform ? "no OpenCL driver was found: CL_PLATFORM_NOT_FOUND_KHR (-1001)."
                         : "OpenCL drivers were found, but none has a device: CL_DEVICE_NOT_FOUND (-1).",
             chosen.empty() ? "" : " OCL_ICD_VENDORS limits the search to " + chosen + ".",
             " Install your GPU's OpenCL driver, or PoCL to run on the CPU: `make setup`, or"
             " `apt install pocl-opencl-icd`. If a driver is installed, `clkit doctor` says why it fails."),
      no_platform ? platform_not_found : CL_DEVICE_NOT_FOUND);
}

// Otherwise the owner of an old board would get the CPU without a word.
void mention_old_gpus(const std::vector<Device>& ranked) {
  if (is_gpu(ranked.front())) return;
  for (const Device& device : ranked) {
    if (is_gpu(device) && device.info().opencl_version < 120) notice(detail::needs_newer_driver(device));
  }
}

bool matches(const Device& device, size_t index, const std::string& wanted) {
  // A longer number, such as 4090, is part of a name.
  const bool is_index = wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos;
  if (is_index) return wanted == std::to_string(index);
  if (wanted == "gpu") return is_gpu(device);
  if (wanted == "cpu") return device.info().type & CL_DEVICE_TYPE_CPU;
  const DeviceInfo& info = device.info();
  return contains(lowercase(concat(info.name, "\n", info.platform, "\n", info.version)), wanted);
}

}  // namespace

std::vector<Device> Device::all() {
  if (detail::forked()) detail::throw_unusable("Device");
  const auto lock = detail::load_drivers();
  std::vector<Device> devices;
  for (cl_platform_id platform : platforms()) {
    for (cl_device_id id : devices_of(platform)) {
      try {
        const Device device(id);
        if (std::find(devices.begin(), devices.end(), device) == devices.end()) devices.push_back(device);
      } catch (const InputError&) {
        throw;  // a bad setting, which is not the device's fault
      } catch (const Error& failure) {
        notice(concat("passing over a device that does not answer: ", failure.what()));
      }
    }
  }
  std::stable_sort(devices.begin(), devices.end(),
                   [](const Device& a, const Device& b) { return merit(a) > merit(b); });
  return devices;
}

Device Device::best() {
  const std::vector<Device> devices = all_or_explain();  // its errors are not the variable's fault
  const std::string selector = environment("CLKIT_DEVICE");
  if (selector.empty()) {
    mention_old_gpus(devices);
    return devices.front();
  }
  try {
    return find(selector);
  } catch (const InputError& failure) {
    throw InputError(concat("CLKIT_DEVICE: ", failure.what()), failure.code());
  }
}

Device Device::find(const std::string& selector) {
  const std::vector<Device> devices = all_or_explain();
  for (size_t index = 0; index < devices.size(); ++index) {
    if (matches(devices[index], index, lowercase(trim(selector)))) return devices[index];
  }
  throw InputError(concat("no device matches \"", selector, "\". The devices are:\n", list_devices()),
                   CL_DEVICE_NOT_FOUND);
}

std::string list_devices() {
  std::vector<std::string> lines;
  for (const Device& device : all_or_explain())
    lines.push_back(concat("  ", lines.size(), ": ", describe(device)));
  return join(lines, "\n");
}

}  // namespace clkit
