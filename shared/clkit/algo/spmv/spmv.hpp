#pragma once

#include <clkit/array/view.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

struct SpmvOptions {
  /// y = alpha * a * x + beta * y. With a beta of 0, y is not read.
  double alpha = 1, beta = 0;
};

namespace detail {

struct CsrState;

std::shared_ptr<CsrState> make_csr(const Queue& queue, size_t rows, size_t columns,
                                   const Buffer<uint32_t>& row_starts, const Buffer<uint32_t>& column_indices,
                                   const RawBuffer& values);
Event spmv(const Queue& queue, CsrState& a, const RawView& x, const RawView& y, const SpmvOptions& options);

}  // namespace detail

/// A sparse matrix on a device, in compressed sparse row form. Copies share it.
///
/// Row i has the entries from row_starts[i] up to row_starts[i + 1], in any order; those in the same
/// column add up. The matrix keeps the three buffers. Its values may change later, but not its indices.
template <class T>
class CsrMatrix {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                "a sparse matrix holds float or double");

 public:
  /// Waits for the queue, checks the indices, and cuts the entries into equal tiles.
  CsrMatrix(const Queue& queue, size_t rows, size_t columns, const Buffer<uint32_t>& row_starts,
            const Buffer<uint32_t>& column_indices, const Buffer<T>& values)
      : rows_(rows),
        columns_(columns),
        values_(values),
        state_(detail::make_csr(queue, rows, columns, row_starts, column_indices, values)) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  const Buffer<T>& values() const { return values_; }
  detail::CsrState& state() const { return *state_; }

 private:
  size_t rows_, columns_;
  Buffer<T> values_;
  std::shared_ptr<detail::CsrState> state_;
};

/// y = a * x, for each vector along the last axis; x is broadcast to y's batch.
/// The same call on the same device gives the same bits.
template <class T>
Event spmv(const Queue& queue, const CsrMatrix<T>& a, const RawView& x, const RawView& y,
           const SpmvOptions& options = {}) {
  return detail::spmv(queue, a.state(), x, y, options);
}

}  // namespace clkit
