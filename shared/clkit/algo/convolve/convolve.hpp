#pragma once

#include <clkit/array/view.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

/// Convolves pictures of floats with `column_taps` down the first of the two axes, and with `row_taps` along
/// the second. The other axes, such as channels, are the batch. Pixels past the edge count as the nearest
/// edge pixel. `out` must not overlap `in`.
///
/// Along an axis, out[i] = the sum of taps[k] * in[i + taps.size() / 2 - k], so a radius r takes
/// 2r + 1 taps. That is scipy.ndimage.convolve1d with mode="nearest".
Event convolve_separable(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out,
                         const RawView& row_taps, const RawView& column_taps);

/// Along the last two axes.
inline Event convolve_separable(const Queue& queue, const RawView& in, const RawView& out,
                                const RawView& row_taps, const RawView& column_taps) {
  return convolve_separable(queue, in, Axes{-2, -1}, out, row_taps, column_taps);
}

/// For one row-major picture of rows x columns x channels.
Event convolve_separable(const Queue& queue, size_t rows, size_t columns, const Buffer<float>& in,
                         const Buffer<float>& out, const Buffer<float>& row_taps,
                         const Buffer<float>& column_taps, size_t channels = 1);

}  // namespace clkit
