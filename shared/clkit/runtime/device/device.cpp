#include <clkit/runtime/device.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/device/process.hpp>

#include <algorithm>
#include <cstdio>
#include <map>

namespace clkit {
namespace {

DeviceInfo read_info(const Device& device) {
  DeviceInfo info;
  info.name = trim(device.query_text(CL_DEVICE_NAME));
  info.vendor = trim(device.query_text(CL_DEVICE_VENDOR));
  info.platform = detail::query_text(clGetPlatformInfo, device.query<cl_platform_id>(CL_DEVICE_PLATFORM),
                                     CL_PLATFORM_NAME);
  info.driver = trim(device.query_text(CL_DRIVER_VERSION));
  info.version = trim(device.query_text(CL_DEVICE_VERSION));
  info.extensions = split(device.query_text(CL_DEVICE_EXTENSIONS), " ");

  int major = 1, minor = 0;
  std::sscanf(info.version.c_str(), "OpenCL %d.%d", &major, &minor);
  info.opencl_version = 100 * major + 10 * minor;

  info.type = device.query<cl_device_type>(CL_DEVICE_TYPE);
  info.compute_units = device.query<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  info.clock_mhz = device.query<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  info.address_bits = device.query<cl_uint>(CL_DEVICE_ADDRESS_BITS);
  info.max_group_size = device.query<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const auto limits = device.query<std::array<size_t, 16>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  info.max_group_shape = {limits[0], limits[1], limits[2]};

  info.global_memory = device.query<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  // A 64-bit device may offer more than a 32-bit host can count.
  info.max_allocation = std::min<uint64_t>(device.query<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), PTRDIFF_MAX);
  info.local_memory = device.query<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  info.constant_memory = device.query<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  info.buffer_alignment = device.query<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;

  info.has_fp64 = std::count(info.extensions.begin(), info.extensions.end(), "cl_khr_fp64") > 0;
  info.has_fp16 = std::count(info.extensions.begin(), info.extensions.end(), "cl_khr_fp16") > 0;
  info.has_images = device.query<cl_bool>(CL_DEVICE_IMAGE_SUPPORT);
  info.unified_memory = device.query<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY);
  return info;
}

void CL_CALLBACK print_kernel_text(const char* text, size_t length, size_t /*complete*/, void* /*data*/) {
  std::fwrite(text, 1, length, stdout);
  std::fflush(stdout);
}

std::vector<cl_context_properties> context_properties(const Device& device) {
  const auto platform = device.query<cl_platform_id>(CL_DEVICE_PLATFORM);
  std::vector<cl_context_properties> properties = {CL_CONTEXT_PLATFORM,
                                                   reinterpret_cast<cl_context_properties>(platform)};
  // Arm's drivers discard what kernels print, unless they are given a callback.
  constexpr cl_context_properties printf_callback = 0x40B0;
  if (device.has_extension("cl_arm_printf")) {
    properties.push_back(printf_callback);
    properties.push_back(reinterpret_cast<cl_context_properties>(print_kernel_text));
  }
  properties.push_back(0);
  return properties;
}

}  // namespace

Device::Device(cl_device_id id) {
  if (detail::forked()) detail::throw_unusable("Device");
  detail::watch_for_fork();
  static std::mutex mutex;
  static auto& states = *new std::map<cl_device_id, detail::DeviceState>;
  const std::lock_guard<std::mutex> lock(mutex);

  const auto [entry, is_new] = states.try_emplace(id);
  state_ = &entry->second;
  if (!is_new) return;
  try {
    state_->id = id;
    state_->info = read_info(*this);
    state_->traits = detail::decide_traits(*this);
  } catch (...) {
    states.erase(entry);
    throw;
  }
}

const DeviceInfo& Device::info() const { return state_->info; }

const Traits& Device::traits() const { return state_->traits; }

cl_device_id Device::get() const { return state_->id; }

bool Device::has_extension(const std::string& extension) const {
  return std::count(info().extensions.begin(), info().extensions.end(), extension) > 0;
}

void Device::require_fp64(const std::string& what) const {
  if (!info().has_fp64) throw Unsupported(concat(what, " needs double precision, which ", name(), " lacks"));
}

cl_context Device::context() const {
  if (detail::forked()) detail::throw_unusable("Device");
  if (info().opencl_version < 120) throw Error(detail::needs_newer_driver(*this));
  const std::lock_guard<std::mutex> lock(state_->context_mutex);
  if (state_->context) return state_->context;
  cl_int status;
  state_->context =
      clCreateContext(context_properties(*this).data(), 1, &state_->id, nullptr, nullptr, &status);
  if (status != CL_SUCCESS) throw_status(status, "open " + name());
  return state_->context;
}

std::string describe(const Device& device) {
  const DeviceInfo& info = device.info();
  const char* kind = device.traits().simulator        ? "simulator"
                     : info.type & CL_DEVICE_TYPE_CPU ? "CPU"
                     : info.type & CL_DEVICE_TYPE_GPU ? "GPU"
                                                      : "accelerator";
  return concat(info.name, " (", kind, ", ", info.compute_units, " compute units, ",
                describe_bytes(info.global_memory), ", ", info.platform, ")");
}

std::string detail::needs_newer_driver(const Device& device) {
  return concat(device.name(), " has a driver for ", device.info().version,
                ", but clkit needs one for OpenCL 1.2 or later. Install a newer driver.");
}

void detail::require_same_device(const Device& user, const Device& owner, const char* what) {
  if (user == owner) return;
  throw Error(concat(what, " belongs to another device (", owner.name(), ") than the one in use (",
                     user.name(), "). Devices share nothing: move data between them through the host."),
              CL_INVALID_CONTEXT);
}

}  // namespace clkit
