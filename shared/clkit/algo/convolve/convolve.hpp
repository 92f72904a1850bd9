#pragma once

#include <clkit/runtime/queue.hpp>

namespace clkit {

/// Convolves a row-major picture of rows x columns x channels with `row_taps` along each row, and with
/// `column_taps` down each column. Channels are interleaved, and are filtered apart. Pixels past the
/// edge count as the nearest edge pixel. `out` must not overlap `in`.
///
/// Along an axis, out[i] = the sum of taps[k] * in[i + taps.size() / 2 - k], so a radius r takes
/// 2r + 1 taps. That is scipy.ndimage.convolve1d with mode="nearest".
Event convolve_separable(const Queue& queue, size_t rows, size_t columns, const Buffer<float>& in,
                         const Buffer<float>& out, const Buffer<float>& row_taps,
                         const Buffer<float>& column_taps, size_t channels = 1);

}  // namespace clkit
