#pragma once

#include <clkit/runtime/queue.hpp>

namespace clkit {
namespace detail {

template <class Count>
inline constexpr bool is_count = std::is_unsigned_v<Count> && sizeof(Count) >= 4;

Event histogram(const Queue& queue, const Buffer<uint8_t>& in, const RawBuffer& counts);
Event histogram(const Queue& queue, const Buffer<float>& in, const RawBuffer& counts, double low,
                double high);

}  // namespace detail

/// Sets each of the 256 `counts` to the number of bytes with that value.
template <class Count>
Event histogram(const Queue& queue, const Buffer<uint8_t>& in, const Buffer<Count>& counts) {
  static_assert(detail::is_count<Count>, "counts are uint32_t or uint64_t");
  return detail::histogram(queue, in, counts);
}

/// Counts floats in counts.size() even bins from `low` to `high`. As in NumPy, a bin holds its lower
/// edge, the last holds `high` too, and values outside the range, and NaN, are not counted.
template <class Count>
Event histogram(const Queue& queue, const Buffer<float>& in, const Buffer<Count>& counts, double low,
                double high) {
  static_assert(detail::is_count<Count>, "counts are uint32_t or uint64_t");
  return detail::histogram(queue, in, counts, low, high);
}

}  // namespace clkit
