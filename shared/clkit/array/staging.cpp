#include <clkit/array/staging.hpp>

#include <clkit/array/map.hpp>

#include <algorithm>
#include <numeric>

namespace clkit::detail {

std::vector<size_t> memory_order(const Layout& layout) {
  std::vector<size_t> axes(layout.shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::stable_sort(axes.begin(), axes.end(),
                   [&](size_t a, size_t b) { return layout.strides[a] > layout.strides[b]; });
  return axes;
}

RawView with_axis_last(const RawView& view, size_t axis) {
  std::vector<size_t> order(view.rank());
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin() + axis, order.begin() + axis + 1, order.end());
  return view.permuted(order);
}

RawBuffer Staging::input(const RawView& view) { return stand_in(view, true, false); }
RawBuffer Staging::output(const RawView& view) { return stand_in(view, false, true); }
RawBuffer Staging::input_and_output(const RawView& view) { return stand_in(view, true, true); }

RawBuffer Staging::stand_in(const RawView& view, bool is_read, bool is_written) {
  if (view.layout.is_dense()) return view.buffer.slice(0, view.size());
  const RawView dense(take(view.type(), view.size()), Layout(view.shape()), view.is_bfloat16);
  if (is_read) copy(queue_, view, dense);
  if (is_written) copies_back_.emplace_back(dense, view);
  return dense.buffer;
}

RawView Staging::in_rows(const RawView& view, size_t own_axes,
                         RawBuffer (Staging::*otherwise)(const RawView&)) {
  const auto own = view.shape().end() - own_axes;
  Shape shape{element_count({view.shape().begin(), own})};
  shape.insert(shape.end(), own, view.shape().end());
  if (view.layout.can_reshape(shape)) {
    RawView rows = view.reshaped(shape);
    const std::vector<size_t>& strides = rows.layout.strides;
    if (strides.back() == 1 && (own_axes == 1 || strides[own_axes - 1] >= shape.back())) return rows;
  }
  return {(this->*otherwise)(view), Layout(shape), view.is_bfloat16};
}

Event Staging::finish(Event last) {
  for (const auto& [dense, view] : copies_back_) last = copy(queue_, dense, view);
  copies_back_.clear();
  return last;
}

}  // namespace clkit::detail
