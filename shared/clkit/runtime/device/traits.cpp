// The one place that tells vendors and architectures apart.

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/device/device_state.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

struct NvidiaGeneration {
  const char* name;
  int sm;
  uint64_t static_local_memory;  // the least that any card of the generation allows
};

constexpr NvidiaGeneration nvidia_generations[] = {{"hopper", 90, 227 * 1024},
                                                   {"ampere", 80, 99 * 1024},
                                                   {"volta", 70, 48 * 1024},
                                                   {"pascal", 60, 48 * 1024}};

int compute_capability(const Device& device) {
  constexpr cl_device_info major = 0x4000, minor = 0x4001;
  if (!device.has_extension("cl_nv_device_attribute_query")) return 0;
  return 10 * device.query<cl_uint>(major) + device.query<cl_uint>(minor);
}

bool is_mali(const Device& device) { return starts_with(device.name(), "Mali"); }

bool has_program_cache(const DeviceInfo& info) {
  const char* const platforms[] = {"Portable Computing Language", "rusticl", "Intel(R) OpenCL Graphics"};
  return std::count(std::begin(platforms), std::end(platforms), info.platform) > 0;
}

void use_nvidia_kernels(Traits& traits, int sm) {
  traits.target = Target::nvidia;
  traits.nvidia_sm = sm;
  traits.groups_may_wait = sm >= 70;
  for (const NvidiaGeneration& generation : nvidia_generations) {
    // Hopper's own instructions and its local memory are not promised on the cards after it.
    if (sm < generation.sm || (generation.sm == 90 && sm != 90)) continue;
    traits.tuning_keys.emplace_back(generation.name);
    traits.static_local_memory = std::max(traits.static_local_memory, generation.static_local_memory);
  }
  traits.tuning_keys.insert(traits.tuning_keys.end(), {"nvidia", "gpu"});
}

void use_cpu_kernels(Traits& traits) {
  traits.target = Target::cpu;
  if (traits.vector_bytes == 64) traits.tuning_keys.emplace_back("avx512");
  if (traits.vector_bytes == 32) traits.tuning_keys.emplace_back("avx2");
  traits.tuning_keys.emplace_back("cpu");
}

void use_mali_kernels(Traits& traits, bool midgard) {
  traits.target = Target::mali;
  traits.tuning_keys.insert(traits.tuning_keys.end(), {midgard ? "midgard" : "bifrost", "mali", "gpu"});
}

// The device is the host processor, which knows its vector unit better than drivers report it.
size_t cpu_vector_bytes() {
#if defined(__x86_64__) || defined(__i386__)
  if (__builtin_cpu_supports("avx512f")) return 64;
  if (__builtin_cpu_supports("avx")) return 32;
#endif
  return 16;
}

void use_natural_kernels(Traits& traits, const Device& device, int sm) {
  traits.tuning_keys.push_back(device.name());
  if (sm >= 30) {  // the first with warp shuffles
    use_nvidia_kernels(traits, sm);
  } else if (is_mali(device)) {
    use_mali_kernels(traits, starts_with(device.name(), "Mali-T"));
  } else if (traits.cpu) {
    use_cpu_kernels(traits);
  } else if (!traits.simulator) {
    if (device.has_extension("cl_intel_subgroups")) traits.tuning_keys.emplace_back("intel");
    traits.tuning_keys.emplace_back("gpu");
  }
}

void use_forced_kernels(Traits& traits, const std::string& target, const Device& device, int sm) {
  if (target == "portable") return;
  if (target == "gpu") return traits.tuning_keys.push_back(target);
  if (target == "cpu") return use_cpu_kernels(traits);
  if (target == "mali" || target == "midgard") return use_mali_kernels(traits, target == "midgard");

  for (const NvidiaGeneration& generation : nvidia_generations) {
    if (target != generation.name) continue;
    if (sm >= generation.sm) return use_nvidia_kernels(traits, generation.sm == 90 ? sm : generation.sm);
    // Not an error: a machine's other devices are listed too.
    if (sm > 0)
      notice(concat(device.name(), " is older than CLKIT_TARGET=", target, ", and keeps its own kernels"));
    return use_natural_kernels(traits, device, sm);
  }
  throw InputError(
      concat("CLKIT_TARGET=", target,
             " is not one of portable, gpu, cpu, mali, midgard, pascal, volta, ampere and hopper"));
}

void choose_sub_groups(Traits& traits, const Device& device) {
  const DeviceInfo& info = device.info();
  // Their sub-groups can be wider than the 64 lanes of a ballot.
  if (info.platform == "Portable Computing Language" || starts_with(info.name, "QUALCOMM")) return;
  if (device.has_extension("cl_intel_subgroups")) {
    traits.sub_groups = "CLKIT_INTEL";
  } else if (device.has_extension("cl_khr_subgroup_shuffle") && info.opencl_version >= 200) {
    traits.sub_groups = "CLKIT_KHRONOS";
    traits.sub_group_option = info.opencl_version >= 300 ? " -cl-std=CL3.0" : " -cl-std=CL2.0";
  }
}

}  // namespace

Traits decide_traits(const Device& device) {
  const DeviceInfo& info = device.info();
  const int sm = compute_capability(device);

  Traits traits;
  traits.simulator = contains(info.platform, "Oclgrind");
  // Mesa's llvmpipe runs work-items in the lanes of vectors, as a GPU does, and cuts long loops short.
  traits.cpu = (info.type & CL_DEVICE_TYPE_CPU) && !traits.simulator && !starts_with(info.name, "llvmpipe");
  traits.large = !(info.type & CL_DEVICE_TYPE_CPU) && !info.unified_memory;
  traits.vector_bytes = traits.cpu ? cpu_vector_bytes() : 16;
  traits.group_size = is_mali(device) || traits.simulator ? 64 : 256;
  while (traits.group_size > info.max_group_size) traits.group_size /= 2;
  traits.largest_group = std::min<uint64_t>(info.max_group_size, info.local_memory / 16);
  traits.static_local_memory = info.local_memory;
  traits.understates_kernel_groups = sm > 0;
  traits.caches_programs = sm > 0 || traits.simulator || has_program_cache(info);
  // A fifth of a second at 5 GFLOP/s, and at 170. Panfrost allows half a second.
  if (is_mali(device)) {
    traits.longest_launch = uint64_t{1} << 29;
  } else if (!traits.cpu && !traits.large) {
    traits.longest_launch = uint64_t{1} << 34;
  }
  traits.verbose_build_option = sm > 0 ? "-cl-nv-verbose" : "";

  const std::string forced = lowercase(environment("CLKIT_TARGET"));
  if (forced.empty()) {
    use_natural_kernels(traits, device, sm);
  } else {
    use_forced_kernels(traits, forced, device, sm);
  }
  if (forced != "portable" && traits.target != Target::cpu) choose_sub_groups(traits, device);
  traits.tuning_keys.emplace_back("portable");
  return traits;
}

}  // namespace clkit::detail
