#pragma once

#include <clkit/array/layout.hpp>
#include <clkit/runtime/buffer.hpp>

namespace clkit {

template <class T>
struct View;

/// A View whose element type is known only at run time. Algorithms take these, and so take any View, or
/// any Buffer as a View of one axis. View<T> describes the calls.
struct RawView {
  RawView(RawBuffer data, Layout places, bool bfloat16 = false)
      : buffer(std::move(data)), layout(std::move(places)), is_bfloat16(bfloat16) {}
  RawView(const RawBuffer& data) : RawView(data, Layout({data.size()})) {}
  template <class T>
  RawView(const Buffer<T>& data) : RawView(data, Layout({data.size()}), std::is_same_v<T, bfloat16>) {}
  template <class T>
  RawView(const View<T>& view) : RawView(view.buffer, view.layout, std::is_same_v<T, bfloat16>) {}

  const Shape& shape() const { return layout.shape; }
  size_t rank() const { return layout.shape.size(); }
  size_t size() const { return layout.size(); }
  ElementType type() const { return buffer.type(); }

  RawView with(Layout places) const { return {buffer, std::move(places), is_bfloat16}; }
  RawView permuted(const std::vector<size_t>& axes) const { return with(layout.permuted(axes)); }
  RawView reshaped(const Shape& wanted) const { return with(layout.reshaped(wanted)); }
  RawView broadcast_to(const Shape& wanted) const { return with(layout.broadcast_to(wanted)); }
  RawView transposed() const;
  RawView sliced(size_t axis, size_t start, size_t stop, size_t step = 1) const;
  RawView at(size_t axis, size_t index) const;

  RawBuffer buffer;
  Layout layout;
  bool is_bfloat16;  // which type() gives as ushort
};

/// A buffer seen as an N-dimensional array. Nothing here copies, and what cannot be done without a copy
/// throws InputError. The first element is that of `buffer`.
template <class T>
struct View {
  View(const Buffer<T>& data) : buffer(data), layout(Shape{data.size()}) {}
  View(const Buffer<T>& data, const Shape& shape) : buffer(data), layout(shape) {}
  View(const Buffer<T>& data, Layout places) : buffer(data), layout(std::move(places)) {}

  const Shape& shape() const { return layout.shape; }
  size_t size() const { return layout.size(); }

  /// Axis i of the result is axis axes[i] of this.
  View permuted(const std::vector<size_t>& axes) const { return {buffer, layout.permuted(axes)}; }
  View reshaped(const Shape& wanted) const { return {buffer, layout.reshaped(wanted)}; }
  View broadcast_to(const Shape& wanted) const { return {buffer, layout.broadcast_to(wanted)}; }
  /// With the last two axes swapped.
  View transposed() const { return typed(RawView(*this).transposed()); }
  /// NumPy's start:stop:step along one axis.
  View sliced(size_t axis, size_t start, size_t stop, size_t step = 1) const {
    return typed(RawView(*this).sliced(axis, start, stop, step));
  }
  /// One place along an axis, which the result lacks: matrix.at(0, i) is a row.
  View at(size_t axis, size_t index) const { return typed(RawView(*this).at(axis, index)); }

  Buffer<T> buffer;
  Layout layout;

 private:
  static View typed(const RawView& raw) { return {Buffer<T>(raw.buffer), raw.layout}; }
};

/// view(buffer, {rows, columns}) is in C order. Strides count elements.
template <class T>
View<T> view(const Buffer<T>& buffer, const Shape& shape) {
  return {buffer, shape};
}
template <class T>
View<T> view(const Buffer<T>& buffer, const Shape& shape, const std::vector<size_t>& strides) {
  return {buffer, Layout(shape, strides)};
}

/// The axes along which an algorithm works: Axes{1}, Axes{0, 2}. As in NumPy, -1 is the last.
struct Axes {
  template <class First, class... Rest, class = std::enable_if_t<std::is_integral_v<First>>>
  explicit Axes(First first, Rest... rest) : numbers{static_cast<int>(first), static_cast<int>(rest)...} {}
  template <class Integer>
  explicit Axes(const std::vector<Integer>& list) : numbers(list.begin(), list.end()) {}

  std::vector<int> numbers;
};

}  // namespace clkit
