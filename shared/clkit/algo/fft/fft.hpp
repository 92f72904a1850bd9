#pragma once

#include <clkit/array/view.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

/// The signs and scales are NumPy's.
enum class FftDirection {
  forward,           // out[k] = the sum of in[j] * exp(-2 pi i j k / n)
  inverse,           // with exp(+2 pi i j k / n), and divided by n: undoes `forward`
  inverse_unscaled,  // not divided by n, as in FFTW and cuFFT
};

/// The discrete Fourier transform along these axes, which may have any lengths, as NumPy's fftn. The other
/// axes are the batch. Both arrays hold float2, double2 or std::complex. `out` may be the very same view.
Event fft(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out,
          FftDirection direction = FftDirection::forward);

/// Along the last axis.
inline Event fft(const Queue& queue, const RawView& in, const RawView& out,
                 FftDirection direction = FftDirection::forward) {
  return fft(queue, in, Axes{-1}, out, direction);
}

/// The transform of floats or doubles, as NumPy's rfftn. Along the last of the axes, `out` has only the first
/// n / 2 + 1 results, since the others are their conjugates.
Event rfft(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out);
/// Undoes that, as NumPy's irfftn. The shape of `out` says whether n is odd.
Event irfft(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out);

inline Event rfft(const Queue& queue, const RawView& in, const RawView& out) {
  return rfft(queue, in, Axes{-1}, out);
}
inline Event irfft(const Queue& queue, const RawView& in, const RawView& out) {
  return irfft(queue, in, Axes{-1}, out);
}

namespace detail {
Event fft(const Queue& queue, const Shape& lengths, const RawBuffer& in, const RawBuffer& out,
          FftDirection direction);
}

/// Along all axes of each row-major array that the buffers hold: fft(queue, {rows, columns}, in, out).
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
