#pragma once

#include <clkit/algo/linear/common.hpp>

namespace clkit::detail {

/// Rotates the columns of square matrices, whose norm is not far from 1, until they are orthogonal, and sorts
/// them from the longest down. Their directions are then the left singular vectors. Waits.
void orthogonalize(const Queue& queue, const RawView& from, const RawView& to);

/// For each column, the sum of x * y. The result is dense, with one row.
RawView column_products(const Queue& queue, Workspace& workspace, const RawView& x, const RawView& y);
/// Copies the columns in the order of their keys, from the largest down, as far as `to` has room.
void put_in_order(const Queue& queue, const RawView& from, const RawView& keys, const RawView& to);

}  // namespace clkit::detail
