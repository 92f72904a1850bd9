#pragma once

#include <clkit/runtime/opencl.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace clkit {

/// What the driver reports. Device::query() gives the rest.
struct DeviceInfo {
  std::string name, vendor, platform, driver, version;
  std::vector<std::string> extensions;
  int opencl_version = 0;  // 120 for OpenCL 1.2
  cl_device_type type = 0;
  size_t compute_units = 0, clock_mhz = 0, address_bits = 0;
  size_t max_group_size = 0;
  std::array<size_t, 3> max_group_shape{};
  uint64_t global_memory = 0, max_allocation = 0, local_memory = 0, constant_memory = 0;  // bytes
  size_t buffer_alignment = 0;                                                            // bytes
  bool has_fp64 = false, has_fp16 = false, has_images = false, unified_memory = false;
};

/// The shapes of kernel that the library has. CLKIT_TARGET forces one.
enum class Target { portable, cpu, mali, nvidia };

/// What differs between vendors, decided once in traits.cpp. Ask these, never the vendor's name.
struct Traits {
  Target target = Target::portable;
  /// The tuning rows that suit the device, best first: {name, "hopper", "ampere", "nvidia", "gpu",
  /// "portable"}.
  std::vector<std::string> tuning_keys;

  bool cpu = false;        // work-items run one after the other on a few cores
  bool simulator = false;  // right, but thousands of times slower
  bool large = false;      // a GPU with memory of its own, which needs large problems to fill it

  int nvidia_sm = 0;             // the compute capability that kernels may use, 90 for Hopper; 0 elsewhere
  bool groups_may_wait = false;  // a group may spin until one that started earlier has finished
  size_t vector_bytes = 16;      // the width of the vector unit that CPU kernels should use
  size_t group_size = 64;        // a power of two, and a good default: cover() uses it

  uint64_t static_local_memory = 0;        // what `local` arrays may take; NVIDIA allows more than it reports
  bool understates_kernel_groups = false;  // CL_KERNEL_WORK_GROUP_SIZE is lower than what really runs
  bool caches_programs = false;            // the driver keeps compiled programs from one run to the next
  std::string verbose_build_option;        // puts registers and spills in the build log, or ""

  uint64_t longest_launch = UINT64_MAX;  // in multiply-adds: more might make a watchdog reset the GPU

  size_t largest_group = 0;      // that <clkit/cl/sub_group.h> reserves local memory for
  std::string sub_groups;        // the extension that it uses: "CLKIT_KHRONOS", "CLKIT_INTEL" or ""
  std::string sub_group_option;  // the version of OpenCL C that this extension needs, or ""
};

namespace detail {
struct DeviceState;
}

/// A cheap handle. All handles to one device share one context, which lasts as long as the process. The same
/// device in an adopted context counts as another Device.
class Device {
 public:
  /// The fastest device, or the one that CLKIT_DEVICE names.
  static Device best();
  /// Every device, best first. Empty if there is none.
  static std::vector<Device> all();
  /// By index in all(), "gpu", "cpu", or part of the name of the device or its platform.
  static Device find(const std::string& selector);

  /// A device in someone else's context, which is retained. One with several devices needs `id`.
  static Device adopt(cl_context context, cl_device_id id = nullptr);

  explicit Device(cl_device_id id);
  // No moves, so that a Device is never empty.
  Device(const Device&) = default;
  Device& operator=(const Device&) = default;

  const std::string& name() const { return info().name; }
  const DeviceInfo& info() const;
  const Traits& traits() const;
  bool has_extension(const std::string& extension) const;

  /// Throws Unsupported if the device has no double precision. `what` names the work that needs it.
  void require_fp64(const std::string& what) const;

  template <class T>
  T query(cl_device_info key) const {
    return detail::query_value<T>(clGetDeviceInfo, get(), key);
  }
  std::string query_text(cl_device_info key) const { return detail::query_text(clGetDeviceInfo, get(), key); }

  cl_device_id get() const;
  cl_context context() const;
  detail::DeviceState& state() const { return *state_; }

  bool operator==(const Device& other) const { return state_ == other.state_; }
  bool operator!=(const Device& other) const { return state_ != other.state_; }

 private:
  Device(cl_device_id id, std::shared_ptr<detail::DeviceState> state);

  std::shared_ptr<detail::DeviceState> state_;
};

/// One line: "NVIDIA H100 (GPU, 132 compute units, 79 GiB, NVIDIA CUDA)".
std::string describe(const Device& device);
/// A numbered line for each of Device::all().
std::string list_devices();

}  // namespace clkit
