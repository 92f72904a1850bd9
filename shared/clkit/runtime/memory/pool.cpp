#include <clkit/runtime/memory/pool.hpp>

#include <clkit/runtime/debug/mode.hpp>
#include <clkit/runtime/device/device_state.hpp>

#include <algorithm>

namespace clkit::detail {

// A simulator and the debug build must see that a new buffer holds nothing yet. An adopted context has other
// users, who cannot ask for the memory back.
bool MemoryPool::suits(const Device& device, size_t bytes) {
  constexpr size_t least_bytes = 256 << 10;
  return bytes >= least_bytes && !device.traits().simulator && !debugging() && !device.state().adopted;
}

MemoryHandle MemoryPool::take(size_t bytes, cl_mem_flags flags) {
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto found = std::find_if(freed_.begin(), freed_.end(), [&](const Freed& each) {
    return each.is_idle && each.bytes == bytes && each.flags == flags;
  });
  if (found == freed_.end()) return {};
  MemoryHandle memory = std::move(found->memory);
  freed_.erase(found);
  bytes_ -= bytes;
  return memory;
}

void MemoryPool::keep(MemoryHandle memory, size_t bytes, cl_mem_flags flags, uint64_t bound) {
  if (bytes > bound) return;
  const std::lock_guard<std::mutex> lock(mutex_);
  freed_.push_front({std::move(memory), bytes, flags, unfinished_ == 0});
  for (bytes_ += bytes; bytes_ > bound; freed_.pop_back()) bytes_ -= freed_.back().bytes;
}

uint64_t MemoryPool::release() {
  const std::lock_guard<std::mutex> lock(mutex_);
  freed_.clear();
  return std::exchange(bytes_, 0);
}

void MemoryPool::note_finished(uint64_t commands) {
  const std::lock_guard<std::mutex> lock(mutex_);
  if ((unfinished_ -= commands) > 0) return;
  for (Freed& each : freed_) each.is_idle = true;
}

bool makes_room(const Device& device, cl_int status) {
  const bool lacks_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
                            status == CL_OUT_OF_RESOURCES;
  return lacks_memory && device.state().pool.release() > 0;
}

}  // namespace clkit::detail
