#pragma once

#include <clkit/runtime/buffer.hpp>
#include <clkit/runtime/debug/guard_zones.hpp>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

namespace clkit::detail {

/// How far into a buffer clEnqueueFillBuffer is trusted. At offsets of some GiB, NVIDIA's driver
/// misses the bytes and reports success, or faults. Copies have no such limit.
inline constexpr size_t reach_of_fill = INT32_MAX;

/// The memory that a buffer, its copies and its slices share.
struct Allocation {
  Allocation(const Device& owner, size_t size) : device(owner), bytes(size) {}
  ~Allocation();

  static inline std::atomic<uint64_t> next_serial{2};
  const uint64_t serial = next_serial++;  // unlike its address, no later one has it
  Device device;
  size_t bytes;
  std::optional<GuardZones> guards;  // in the debug build; `memory` is then the part between them
  MemoryHandle memory;               // null when bytes is 0, which OpenCL does not allow
  MemoryHandle block;                // the same, or else the buffer that it is a sub-buffer of
  size_t origin = 0;                 // of `memory` in `block`
  bool adopted = false;
  bool misaligned = false;  // it is the host's own memory, and less aligned than the driver's
  cl_mem_flags access = CL_MEM_READ_WRITE;
  cl_mem_flags flags = 0;
  std::atomic<bool> is_reusable{false};  // not once the bare API has its handle
  uint64_t taken = 0;                    // for WriteWatch

  std::mutex mutex;
  std::map<std::pair<size_t, size_t>, MemoryHandle> sub_buffers;  // by byte offset and size
};

/// RawBuffer::parent() for the runtime's own commands, which leave the memory reusable.
inline cl_mem memory_of(const RawBuffer& buffer) {
  return buffer.empty() ? nullptr : buffer.allocation().memory.get();
}

/// Whether the host and the device share memory, so that mapping a buffer copies nothing. A CPU
/// device needs no special care for that.
inline bool prefers_mapping(const Device& device) {
  return device.info().unified_memory && device.traits().target != Target::cpu;
}

/// A part as a kernel's argument. Unlike RawBuffer::get(), it does not keep every sub-buffer that it makes.
MemoryHandle sub_buffer_for_launch(Allocation& allocation, size_t offset, size_t bytes);

}  // namespace clkit::detail
