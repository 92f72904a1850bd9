// Radix sort, in place, of 32- and 64-bit keys: signed, unsigned or floating. As in NumPy, -0.0
// equals 0.0 and NaN is greater than any number.
#pragma once

#include <clkit/algo/reduce/operator.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

enum class SortOrder { ascending, descending };

struct SortOptions {
  SortOrder order = SortOrder::ascending;
  /// Sorts unsigned keys by only this many of their lowest bits, in fewer passes. 0 means all.
  unsigned key_bits = 0;
};

namespace detail {
/// `values` is null for keys alone.
Event sort(const Queue& queue, const RawBuffer& keys, const RawBuffer* values, const SortOptions& options);
}  // namespace detail

template <class Key>
Event sort(const Queue& queue, const Buffer<Key>& keys, const SortOptions& options = {}) {
  static_assert(detail::is_wide_number<Key>, "keys are 32- or 64-bit integers, float or double");
  return detail::sort(queue, keys, nullptr, options);
}

/// Sorts the keys, and moves each value with its key. Equal keys keep their order, in either direction.
template <class Key, class Value>
Event sort_by_key(const Queue& queue, const Buffer<Key>& keys, const Buffer<Value>& values,
                  const SortOptions& options = {}) {
  static_assert(detail::is_wide_number<Key>, "keys are 32- or 64-bit integers, float or double");
  static_assert(sizeof(Value) == 4 || sizeof(Value) == 8,
                "a value has 4 or 8 bytes: sort indices to larger ones");
  return detail::sort(queue, keys, &values, options);
}

}  // namespace clkit
