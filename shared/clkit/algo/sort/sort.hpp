// A stable sort of 32- and 64-bit keys: signed, unsigned or floating. As in NumPy, -0.0
// equals 0.0 and NaN is greater than any number.
#pragma once

#include <clkit/array/operator.hpp>
#include <clkit/array/view.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

enum class SortOrder { ascending, descending };

struct SortOptions {
  SortOrder order = SortOrder::ascending;
  /// Sorts unsigned keys by only this many of their lowest bits, in fewer passes. 0 means all.
  unsigned key_bits = 0;
};

/// Sorts each line along one axis, in place.
Event sort(const Queue& queue, const RawView& keys, const Axes& axis, const SortOptions& options = {});

/// Moves each value, of 4 or 8 bytes, with its key. Equal keys keep their order, in either direction.
Event sort_by_key(const Queue& queue, const RawView& keys, const RawView& values, const Axes& axis,
                  const SortOptions& options = {});

/// Leaves the keys alone, and gives the indices along the axis that would sort them, as uint32_t or uint64_t.
Event argsort(const Queue& queue, const RawView& keys, const Axes& axis, const RawView& indices,
              const SortOptions& options = {});

/// The first k keys that sort() would leave in each line, by default the greatest, and their indices. The
/// outputs have the shape of `keys`, with k for that axis. Its time does not depend on the keys' values.
Event top_k(const Queue& queue, const RawView& keys, size_t k, const Axes& axis, const RawView& values,
            const RawView& indices, SortOrder order = SortOrder::descending);

/// Along the last axis.
inline Event sort(const Queue& queue, const RawView& keys, const SortOptions& options = {}) {
  return sort(queue, keys, Axes{-1}, options);
}
inline Event sort_by_key(const Queue& queue, const RawView& keys, const RawView& values,
                         const SortOptions& options = {}) {
  return sort_by_key(queue, keys, values, Axes{-1}, options);
}
inline Event argsort(const Queue& queue, const RawView& keys, const RawView& indices,
                     const SortOptions& options = {}) {
  return argsort(queue, keys, Axes{-1}, indices, options);
}
inline Event top_k(const Queue& queue, const RawView& keys, size_t k, const RawView& values,
                   const RawView& indices, SortOrder order = SortOrder::descending) {
  return top_k(queue, keys, k, Axes{-1}, values, indices, order);
}
template <class Key>
Event sort(const Queue& queue, const Buffer<Key>& keys, const SortOptions& options = {}) {
  return sort(queue, keys, Axes{-1}, options);
}
template <class Key, class Value>
Event sort_by_key(const Queue& queue, const Buffer<Key>& keys, const Buffer<Value>& values,
                  const SortOptions& options = {}) {
  return sort_by_key(queue, keys, values, Axes{-1}, options);
}

}  // namespace clkit
