#pragma once

#include <clkit/algo/linear/common.hpp>

namespace clkit::detail {

/// Replaces square new_matrices(), whose norm is not far from 1, by their left singular vectors, from the
/// largest value down. Waits.
void left_singular_vectors(const Queue& queue, const RawView& matrices);

/// For each column, the sum of x * y. The result is dense, with one row.
RawView column_products(const Queue& queue, Workspace& workspace, const RawView& x, const RawView& y);
/// Copies the columns in the order of their keys, from the largest down, as far as `to` has room.
void put_in_order(const Queue& queue, const RawView& from, const RawView& keys, const RawView& to);

}  // namespace clkit::detail
