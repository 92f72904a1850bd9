// A batch of matrices, which is a view of three axes, in the terms of BLAS.
#pragma once

#include <clkit/array/checks.hpp>
#include <clkit/array/map.hpp>

#include <algorithm>

namespace clkit::detail {

/// The batch's axes, and then these.
inline Shape batch_shape(const Shape& batch, std::initializer_list<size_t> own_axes) {
  Shape shape(batch.size() + own_axes.size());
  std::copy(own_axes.begin(), own_axes.end(), std::copy(batch.begin(), batch.end(), shape.begin()));
  return shape;
}

/// Checks the input `a`, and returns its batch.
Shape check_matrices(Checks& checks, const RawView& a, bool square);
/// Checks an output of a's type.
RawView check_output(Checks& checks, const char* name, const RawView& out, ElementType type,
                     const Shape& shape);
void check_status(Checks& checks, const std::optional<RawView>& status, const Shape& batch);
/// "the matrix", or "matrix 3 of the batch".
std::string name_of_matrix(size_t matrix, size_t count);

struct Storage {
  bool is_regular;  // its rows or its columns are dense, and do not overlap; if not, the rest means nothing
  bool transposed;  // the columns are dense, and are what is stored as rows
  size_t leading;   // elements from one stored row to the next
  size_t stride;    // and from one matrix to the next: 0 if there is only one
};

Storage storage_of(const RawView& matrices);

/// The matrices that a call gives as a buffer and sizes. With a `leading` of 0 no gap lies between rows, and
/// without a `stride` none between matrices.
RawView matrices_in(const Checks& checks, const char* name, const RawView& buffer, Shape shape,
                    bool transposed, size_t leading, std::optional<size_t> stride = {});

/// out = alpha * sums + beta * out, rounded once. A beta of 0 does not read `out`.
Event scale_and_add(const Queue& queue, double alpha, const RawView& sums, double beta, const RawView& out);
/// The same without sums.
Event scale(const Queue& queue, double beta, const RawView& out);

}  // namespace clkit::detail
