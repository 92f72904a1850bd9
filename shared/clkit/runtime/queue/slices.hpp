// How a slice reaches a kernel: as a sub-buffer if it is aligned for one, or else through the kernel's
// hidden offsets, or else, where those cannot serve, as a copy.
#pragma once

#include <clkit/runtime/queue.hpp>

namespace clkit::detail {

struct Grid;

/// Null for any other argument, and for an empty buffer.
const RawBuffer* buffer_of(const Argument& argument);

/// The kernel and the arguments that run in place of the user's, which must have been checked.
class StandIns {
 public:
  /// With `guard`, each slice or adopted buffer that overlaps no other argument becomes a copy, which has
  /// its own guard zones.
  StandIns(const Queue& queue, const Kernel& kernel, Span<const Argument> arguments, bool guard);
  StandIns(const StandIns&) = delete;
  StandIns& operator=(const StandIns&) = delete;

  const Kernel& kernel() const { return *kernel_; }
  Span<const Argument> arguments() const { return {arguments_.data(), arguments_.size()}; }

  /// Call it once the kernel is enqueued. Returns the event that ends it all.
  Event copy_back(Event launched) const;

 private:
  struct Copy {
    Buffer<uint8_t> original, copy;
  };

  std::vector<size_t> overlapping(size_t index) const;
  void replace_by_copy(const std::vector<size_t>& together);
  void align();

  const Queue& queue_;
  const Kernel* kernel_;
  std::vector<Argument> arguments_;
  std::vector<Buffer<uint8_t>> buffers_;  // one for each argument, empty unless it has been replaced
  std::vector<Copy> copies_;
};

/// start_kernel() for slices at any offset.
Event start_on_slices(const Queue& queue, const Kernel& kernel, const Grid& grid,
                      Span<const Argument> arguments);

}  // namespace clkit::detail
