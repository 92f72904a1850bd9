#pragma once

#include <clkit/runtime/device.hpp>

#include <atomic>
#include <deque>
#include <mutex>

namespace clkit::detail {

/// A device's freed buffers, kept for the next of their size: a new one costs a card's driver a tenth of a
/// millisecond, and a CPU a fault on every page.
///
/// Commands may still use a buffer when its last handle goes. So it is handed out again only once the device
/// has been seen with no unfinished command.
class MemoryPool {
 public:
  static bool suits(const Device& device, size_t bytes);

  /// Null if there is none.
  MemoryHandle take(size_t bytes, cl_mem_flags flags);
  /// Lets go of the oldest buffers if it then holds more than `bound` bytes.
  void keep(MemoryHandle memory, size_t bytes, cl_mem_flags flags, uint64_t bound);
  /// Lets go of all, and returns how many bytes that was.
  uint64_t release();

  void note_started() { ++unfinished_; }
  void note_finished(uint64_t commands);

 private:
  struct Freed {
    MemoryHandle memory;
    size_t bytes;
    cl_mem_flags flags;
    bool is_idle;
  };

  std::atomic<uint64_t> unfinished_{0};
  std::mutex mutex_;
  std::deque<Freed> freed_;
  uint64_t bytes_ = 0;
};

/// Whether a call that failed with this status deserves another try, now that the pool is empty.
bool makes_room(const Device& device, cl_int status);

}  // namespace clkit::detail
