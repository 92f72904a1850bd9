#pragma once

#include <clkit/runtime/buffer.hpp>

#include <mutex>

namespace clkit::detail {

/// Moves large arrays of ordinary memory to and from a card. The card reaches only pinned memory, and a
/// driver copies through that with one thread, at a fraction of the bus's speed. Here several threads each
/// have two pinned blocks: they copy one while the other is on the bus.
class PinnedRing {
 public:
  static constexpr size_t block_bytes = 4 << 20, most_threads = 8;

  /// Whether a transfer gains more than starting the threads costs. One from a mapped buffer gains nothing.
  static bool pays_for(const RawBuffer& buffer, const void* array);
  static void note_mapped(const void* address, size_t bytes);
  static void note_unmapped(const void* address);

  PinnedRing(const Device& device, cl_command_queue queue);
  ~PinnedRing();

  /// These return when all has arrived.
  void write(const void* array, const RawBuffer& buffer);
  void read(const RawBuffer& buffer, void* array);

 private:
  /// The blocks and transfers of one thread.
  class Lane;
  template <class Work>
  void in_lanes(const RawBuffer& buffer, Work work);

  cl_command_queue queue_;
  size_t threads_;
  MemoryHandle memory_;
  char* blocks_;
  std::mutex mutex_;
};

}  // namespace clkit::detail
