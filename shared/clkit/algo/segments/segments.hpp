// Stretches of different lengths. The elements are taken in C order, and combined as by reduce.
#pragma once

#include <clkit/array/expression.hpp>
#include <clkit/array/operator.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

/// totals[s] combines the elements from offsets[s] up to offsets[s + 1], which are 32- or 64-bit integers.
///
/// A segment that ends before it starts, or lies outside `in`, is not read, and the totals are then
/// undefined. As with gather, this call waits and throws an InputError, and the next sets `strays` and does
/// not wait.
void reduce_segments(const Queue& queue, const Expression& in, const RawView& offsets, const RawView& totals,
                     const Operator& op = Operator::sum());
Event reduce_segments(const Queue& queue, const Expression& in, const RawView& offsets, const RawView& totals,
                      const Operator& op, const Buffer<uint32_t>& strays);

/// Copies the first of each run of equal keys to the front of `distinct`, and returns the number of runs.
/// After a sort, that is NumPy's unique: both zeros are equal, and so are all NaNs. It waits.
size_t unique(const Queue& queue, const RawView& keys, const RawView& distinct);

/// The same, and the front of `totals` gets each run's values, combined. Expression("1", {}) counts them.
size_t reduce_by_key(const Queue& queue, const RawView& keys, const Expression& values,
                     const RawView& distinct, const RawView& totals, const Operator& op = Operator::sum());

}  // namespace clkit
