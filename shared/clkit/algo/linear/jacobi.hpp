#pragma once

#include <clkit/algo/linear/common.hpp>

namespace clkit::detail {

/// Rotates the columns of square matrices, whose norm is not far from 1, until they are orthogonal, and sorts
/// them from the longest down. Their directions are then the left singular vectors. Waits.
void orthogonalize(const Queue& queue, const RawView& from, const RawView& to);

const TunedProgram& jacobi_program(const Queue& queue, const RawView& a);

/// Runs a kernel of columns.h.
template <class... More>
void for_each_column(const Queue& queue, const char* kernel, const RawView& a, const More&... more) {
  const TunedProgram& tuned = jacobi_program(queue, a);
  queue.run(tuned.kernel(kernel), in_groups(tuned, count_of(a) * columns_of(a)), a.buffer.whole(),
            MatrixSteps(a), rows_of(a), columns_of(a), more...);
}

/// For each column, the sum of x * y. The result is dense, with one row.
RawView column_products(const Queue& queue, Workspace& workspace, const RawView& x, const RawView& y);

/// The last two go by magnitude, and the last also gives each column the sign of its key.
enum class Order : uint32_t { ascending, largest_first, largest_first_with_signs };
/// Copies the columns in the order of their keys, as far as `to` has room, times 2^exponent if there are any.
void put_in_order(const Queue& queue, const RawView& from, const RawView& keys, Order order,
                  const RawView& to, const Buffer<int32_t>& exponents = {});

}  // namespace clkit::detail
