#pragma once

#include <harness/opencl.hpp>

#include <clkit/algo/add/add.hpp>

/// c = a + b for 5-D arrays. a and c are in C order; b has this layout.
struct Sum {
  /// Compares every element.
  clkit::Verdict verify(const std::vector<float>& result) const;

  /// Calls visit(position in c, position in b) for each element of c's slice [i0][i1].
  template <class Visit>
  void for_each_in(size_t i0, size_t i1, Visit visit) const {
    const clkit::Shape& shape = b_layout.shape;
    const size_t* strides = b_layout.strides.data();
    const size_t length = shape[4], stride = strides[4];
    size_t at = (i0 * shape[1] + i1) * shape[2] * shape[3] * length;
    for (size_t i2 = 0; i2 < shape[2]; ++i2) {
      for (size_t i3 = 0; i3 < shape[3]; ++i3, at += length) {
        const size_t row = i0 * strides[0] + i1 * strides[1] + i2 * strides[2] + i3 * strides[3];
        for (size_t i4 = 0; i4 < length; ++i4) visit(at + i4, row + i4 * stride);
      }
    }
  }

  /// Reads plus writes.
  size_t bytes() const { return (2 * a.size() + b_layout.extent()) * sizeof(float); }

  std::vector<float> a, b;
  clkit::Layout b_layout;
};
