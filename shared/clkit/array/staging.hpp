#pragma once

#include <clkit/array/view.hpp>
#include <clkit/runtime/workspace.hpp>

namespace clkit::detail {

/// The axes, from the longest stride to the shortest. Permuted so, a view without gaps is dense.
std::vector<size_t> memory_order(const Layout& layout);

/// The other axes keep their order.
RawView with_axis_last(const RawView& view, size_t axis);

/// For kernels that take only dense arrays. A view that is dense stands for itself, at no cost; any other
/// gets a stand-in in scratch memory. It is also the call's Workspace.
class Staging : public Workspace {
 public:
  explicit Staging(const Queue& queue) : Workspace(queue), queue_(queue) {}

  /// Each gives the view's elements in C order.
  RawBuffer input(const RawView& view);
  RawBuffer output(const RawView& view);
  RawBuffer input_and_output(const RawView& view);

  /// For kernels that take strides between dense rows: the view with its batch as one axis, before its last
  /// `own_axes`. If it cannot be that where it lies, `otherwise`, one of the three above, gives a stand-in.
  RawView in_rows(const RawView& view, size_t own_axes, RawBuffer (Staging::*otherwise)(const RawView&));

  /// Copies the outputs' stand-ins to their views. `last` is the event of the work, if there are none.
  Event finish(Event last);

 private:
  RawBuffer stand_in(const RawView& view, bool is_read, bool is_written);

  Queue queue_;
  std::vector<std::pair<RawView, RawView>> copies_back_;
};

}  // namespace clkit::detail
