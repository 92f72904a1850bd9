#pragma once

#include <clkit/base/shape.hpp>
#include <clkit/runtime/buffer.hpp>

namespace clkit {

/// Where the elements of an N-dimensional array lie: element (i, j) is at i * strides[0] + j * strides[1].
struct Layout {
  /// In C order.
  explicit Layout(Shape lengths) : shape(std::move(lengths)), strides(dense_strides(shape)) {}
  Layout(Shape lengths, std::vector<size_t> steps);

  /// Axis i of the result is axis axes[i] of this, as in NumPy's transpose. Throws InputError.
  Layout permuted(const std::vector<size_t>& axes) const;
  /// Repeats along missing axes and those of length 1, by a stride of 0. Throws InputError.
  Layout broadcast_to(const Shape& wanted) const;
  /// How many elements lie from the first to the last, both included.
  size_t extent() const;

  Shape shape;
  std::vector<size_t> strides;
};

/// A buffer seen as an N-dimensional array. Nothing is copied. To start further in, view a slice.
template <class T>
struct View {
  View(const Buffer<T>& data, const Shape& shape) : buffer(data), layout(shape) {}
  View(const Buffer<T>& data, Layout places) : buffer(data), layout(std::move(places)) {}

  View permuted(const std::vector<size_t>& axes) const { return {buffer, layout.permuted(axes)}; }

  Buffer<T> buffer;
  Layout layout;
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

}  // namespace clkit
