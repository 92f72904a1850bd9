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

struct KnownDevices {
  std::mutex mutex;
  std::map<cl_device_id, Device> own;
  // A context is retained until its entry expires, so no other can have its address meanwhile.
  std::map<std::pair<cl_context, cl_device_id>, std::weak_ptr<detail::DeviceState>> adopted;
};

KnownDevices& known_devices() {
  if (detail::forked()) detail::throw_unusable("Device");
  detail::watch_for_fork();
  static KnownDevices& instance = *new KnownDevices;
  return instance;
}

cl_device_id device_in(cl_context context, cl_device_id wanted) {
  const auto ids = detail::query_list<cl_device_id>(clGetContextInfo, context, CL_CONTEXT_DEVICES);
  if (!wanted && ids.size() == 1) return ids[0];
  if (!wanted) {
    throw Error(concat("cannot adopt a context of ", ids.size(),
                       " devices without knowing which to use: name it, or adopt a queue"),
                CL_INVALID_DEVICE);
  }
  // PoCL lists a sub-device's parent in its place.
  for (cl_device_id id = wanted; id;) {
    if (std::count(ids.begin(), ids.end(), id) > 0) return wanted;
    if (clGetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &id, nullptr) != CL_SUCCESS) break;
  }
  throw Error(
      concat("cannot adopt a context for ", detail::query_text(clGetDeviceInfo, wanted, CL_DEVICE_NAME),
             ", which is not one of its devices"),
      CL_INVALID_DEVICE);
}

}  // namespace

Device::Device(cl_device_id id, std::shared_ptr<detail::DeviceState> state) : state_(std::move(state)) {
  if (state_->id) return;
  state_->id = id;
  state_->info = read_info(*this);
  state_->traits = detail::decide_traits(*this);
}

Device::Device(cl_device_id id) {
  KnownDevices& known = known_devices();
  const std::lock_guard<std::mutex> lock(known.mutex);
  auto found = known.own.find(id);
  if (found == known.own.end())
    found = known.own.emplace(id, Device(id, std::make_shared<detail::DeviceState>())).first;
  // It owns nothing, so that its copies count no references.
  state_ = std::shared_ptr<detail::DeviceState>(std::shared_ptr<void>(), &found->second.state());
}

Device Device::adopt(cl_context context, cl_device_id id) {
  KnownDevices& known = known_devices();
  detail::require_handle(context, "Device");
  id = device_in(context, id);

  const std::lock_guard<std::mutex> lock(known.mutex);
  if (const auto own = known.own.find(id); own != known.own.end()) {
    const std::lock_guard<std::mutex> context_lock(own->second.state().context_mutex);
    if (own->second.state().context.get() == context) return own->second;
  }
  for (auto each = known.adopted.begin(); each != known.adopted.end();)
    each = each->second.expired() ? known.adopted.erase(each) : std::next(each);
  std::weak_ptr<detail::DeviceState>& entry = known.adopted[{context, id}];
  if (auto state = entry.lock()) return {id, std::move(state)};

  const Device device(id, std::make_shared<detail::DeviceState>());
  if (device.info().opencl_version < 120) throw Error(detail::needs_newer_driver(device));
  detail::DeviceState& state = device.state();
  state.adopted = true;
  state.context = detail::ContextHandle::retained(context);
  state.adopted_id = decltype(state.adopted_id)::retained(id);
  entry = device.state_;
  return device;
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
  if (state_->context.get()) return state_->context.get();
  cl_int status;
  state_->context = detail::ContextHandle(
      clCreateContext(context_properties(*this).data(), 1, &state_->id, nullptr, nullptr, &status));
  if (status != CL_SUCCESS) throw_status(status, "open " + name());
  return state_->context.get();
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

void detail::require_handle(const void* handle, const char* what) {
  if (!handle) throw Error(concat(what, "::adopt was given a null handle"), CL_INVALID_VALUE);
}

void detail::require_context(const Device& device, cl_context context, const char* what) {
  if (context == device.context()) return;
  throw Error(concat(what, " belongs to another context than the one in use on ", device.name(),
                     ". Contexts share nothing: make and adopt everything with the device() of one queue."),
              CL_INVALID_CONTEXT);
}

void detail::require_same_device(const Device& user, const Device& owner, const char* what) {
  if (user == owner) return;
  if (user.get() == owner.get()) require_context(user, owner.context(), what);
  throw Error(concat(what, " belongs to another device (", owner.name(), ") than the one in use (",
                     user.name(), "). Devices share nothing: move data between them through the host."),
              CL_INVALID_CONTEXT);
}

}  // namespace clkit
