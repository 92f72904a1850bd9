#pragma once

#include <clkit/runtime/queue.hpp>

namespace clkit {

/// Scratch memory for one call of an algorithm. The queue keeps it, so a repeated call allocates
/// nothing, and runs commands in order, so the next call may reuse it at once. While a Workspace
/// lives, other threads wait to make one on that queue. Workspaces nest.
class Workspace {
 public:
  explicit Workspace(const Queue& queue);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// `count` elements with undefined contents, at the start of a buffer of their own.
  template <class T>
  Buffer<T> take(size_t count) {
    return Buffer<T>(take(element_type<T>, count));
  }
  /// The same, for a type that is known only at run time.
  RawBuffer take(ElementType type, size_t count);

  /// At least `count` elements that keep their contents between calls, such as a table or a
  /// counter. `initialise(buffer)` runs when `key` is new, has outgrown its buffer, or was dropped: a queue
  /// that keeps 512 of them, or more than both 256 MiB and a 32nd of its device's memory, starts anew.
  template <class T, class Initialise>
  Buffer<T> keep(const std::string& key, size_t count, Initialise initialise) {
    if (const Buffer<uint8_t>& kept = kept_bytes(key); kept.bytes() / sizeof(T) >= count) return kept.as<T>();
    Buffer<T> fresh(queue_.device(), count);
    initialise(std::as_const(fresh));
    remember(key, fresh);
    return fresh;
  }
  /// Kept words that start as 0, for kernels that leave them ready for the next call.
  Buffer<uint32_t> keep_zeros(const std::string& key, size_t count) {
    return keep<uint32_t>(key, count, [&](const Buffer<uint32_t>& fresh) { queue_.fill(fresh, 0); });
  }

 private:
  Buffer<uint8_t>& kept_bytes(const std::string& key);
  void remember(const std::string& key, const RawBuffer& buffer);

  Queue queue_;
  size_t first_slot_;
};

/// The bytes that algorithms hold on this queue.
size_t scratch_bytes(const Queue& queue);
/// Gives them back to the device. The next algorithm allocates anew.
void release_scratch(const Queue& queue);

}  // namespace clkit
