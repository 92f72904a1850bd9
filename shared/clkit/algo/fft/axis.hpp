#pragma once

#include <clkit/runtime/queue.hpp>

#include <optional>

namespace clkit::detail {

/// A transform along the middle axis of arrays of `length` x `inner` elements, which fill the buffers.
struct FftAxis {
  RawBuffer in, out;  // which may be the same
  size_t length, inner;
  bool inverse = false;
  size_t divisor = 1;  // of the results
  // For Bluestein's algorithm: its filter, and that one's transform divided by its length.
  RawBuffer filter = in.slice(0, 0), filter_spectrum = filter;

  bool has_doubles() const { return in.type() == element_type<double2>; }
  const char* real_type() const { return has_doubles() ? "double" : "float"; }
};

/// For a length of 2 or more.
Event transform_axis(const Queue& queue, const FftAxis& axis);

/// For a length with a prime factor that the kernel has no butterfly for, as a convolution of a smooth one.
Event transform_by_chirp(const Queue& queue, FftAxis axis);

/// The length of that convolution.
size_t padded_length(const Queue& queue, const FftAxis& axis);

/// All of that convolution, if the device's kernel can hold a padded line on the chip.
std::optional<Event> chirp_in_one_pass(const Queue& queue, const FftAxis& axis);

}  // namespace clkit::detail
