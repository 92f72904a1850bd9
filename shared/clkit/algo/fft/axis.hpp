#pragma once

#include <clkit/runtime/queue.hpp>

namespace clkit::detail {

/// A transform along the middle axis of arrays of `length` x `inner` elements, which fill a buffer.
struct FftAxis {
  size_t length, inner;
  bool inverse;
  size_t divisor;  // of the results
};

/// "float" for a buffer of float2.
inline std::string real_type_of(const RawBuffer& complex) {
  return complex.type().scalar == Scalar::float64 ? "double" : "float";
}

/// Whether the length is a product of the primes that the kernels have butterflies for.
bool is_smooth(size_t length);

/// For a smooth length of 2 or more. `out` may be `in`.
Event transform_in_passes(const Queue& queue, const FftAxis& axis, const RawBuffer& in, const RawBuffer& out);

/// For any other length, as a convolution of a smooth one. `out` may be `in`.
Event transform_by_chirp(const Queue& queue, const FftAxis& axis, const RawBuffer& in, const RawBuffer& out);

}  // namespace clkit::detail
