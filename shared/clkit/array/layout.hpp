#pragma once

#include <clkit/base/shape.hpp>

namespace clkit {

/// Where the elements of an N-dimensional array lie: element (i, j) is at i * strides[0] + j * strides[1].
/// What cannot be done throws InputError.
struct Layout {
  /// In C order.
  explicit Layout(Shape lengths) : shape(std::move(lengths)), strides(dense_strides(shape)) {}
  Layout(Shape lengths, std::vector<size_t> steps);

  /// Axis i of the result is axis axes[i] of this, as in NumPy's transpose.
  Layout permuted(const std::vector<size_t>& axes) const;
  /// Repeats along missing axes and those of length 1, by a stride of 0.
  Layout broadcast_to(const Shape& wanted) const;
  /// The same elements in C order, as another shape. Axes can be joined only if no gap lies between them.
  Layout reshaped(const Shape& wanted) const;
  /// Whether reshaped() can.
  bool can_reshape(const Shape& wanted) const;

  size_t size() const { return element_count(shape); }
  /// How many elements lie from the first to the last, both included.
  size_t extent() const;
  /// Whether it is in C order, without gaps.
  bool is_dense() const;

  Shape shape;
  std::vector<size_t> strides;
};

}  // namespace clkit
