#pragma once

#include <clkit/base/shape.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

/// The signs and scales are NumPy's.
enum class FftDirection {
  forward,           // out[k] = the sum of in[j] * exp(-2 pi i j k / n)
  inverse,           // with exp(+2 pi i j k / n), and divided by n: undoes `forward`
  inverse_unscaled,  // not divided by n, as in FFTW and cuFFT
};

namespace detail {
Event fft(const Queue& queue, const Shape& lengths, const RawBuffer& in, const RawBuffer& out,
          FftDirection direction);
}

/// The discrete Fourier transform of a row-major array along all of its axes, which may have any
/// lengths: fft(queue, {rows, columns}, in, out). The buffers hold a batch of one or more such arrays,
/// of float2, double2 or std::complex. `out` may be `in`.
template <class Complex>
Event fft(const Queue& queue, const Shape& lengths, const Buffer<Complex>& in, const Buffer<Complex>& out,
          FftDirection direction = FftDirection::forward) {
  static_assert(
      element_type<Complex> == element_type<float2> || element_type<Complex> == element_type<double2>,
      "fft transforms float2, double2, std::complex<float> or std::complex<double>");
  return detail::fft(queue, lengths, in, out, direction);
}

/// The transform of each run of `length` elements.
template <class Complex>
Event fft(const Queue& queue, size_t length, const Buffer<Complex>& in, const Buffer<Complex>& out,
          FftDirection direction = FftDirection::forward) {
  return fft(queue, Shape{length}, in, out, direction);
}

}  // namespace clkit
