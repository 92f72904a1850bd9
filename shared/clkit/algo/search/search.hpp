#pragma once

#include <clkit/array/expression.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

/// Before or behind the keys that are equal to a value.
enum class Side { left, right };

/// Where each value would go among `keys`, which ascend as sort() leaves them: NumPy's searchsorted. An array
/// of values has the keys' type, and an Expression is cast to it. `indices` hold uint32_t or uint64_t.
Event search_sorted(const Queue& queue, const RawView& keys, const Expression& values, const RawView& indices,
                    Side side = Side::left);

}  // namespace clkit
