// Bluestein's algorithm. With 2jk = j^2 + k^2 - (k - j)^2 and the chirp c[j] = exp(-pi i j^2 / n),
//
//     out[k] = c[k] * the sum of (in[j] * c[j]) * conj(c[k - j])
//
// which is a convolution with the filter conj(c), and so can be done by transforms of any length from
// 2n - 1 up.

#include <clkit/algo/fft/axis.hpp>
#include <clkit/algo/fft/pass.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// The kernels count within one array in 32 bits.
constexpr uint64_t largest_padded_array = UINT32_MAX - 1024;
// The padding makes the data up to four times as large, so a long batch goes in parts.
constexpr uint64_t usual_work_bytes = 256 << 20;

Event convolve_in_passes(const Queue& queue, const TunedProgram& program, const FftAxis& axis,
                         const ChirpFilter& filter, const RawBuffer& in, const RawBuffer& out) {
  const size_t n = axis.length, padded = filter.taps.size(), inner = axis.inner,
               arrays = in.size() / (n * inner);
  const size_t work_bytes = std::min(queue.device().info().max_allocation, usual_work_bytes);
  const size_t arrays_at_once = std::clamp<size_t>(work_bytes / in.type().size / (padded * inner), 1, arrays);
  Workspace workspace(queue);
  const RawBuffer room = workspace.take(in.type(), arrays_at_once * padded * inner);

  Event done;
  for (size_t first = 0; first < arrays; first += arrays_at_once) {
    const size_t count = std::min(arrays_at_once, arrays - first), start = first * n * inner;
    const RawBuffer work = room.slice(0, count * padded * inner);
    const auto over = [&](size_t length) { return cover(length * inner, count).groups(program["GROUP"]); };
    queue.run(program.kernel("chirp_and_pad"), over(padded), in.whole(), in.offset() + start, work,
              filter.taps, n, padded, inner, int{axis.inverse});
    transform_in_passes(queue, {padded, inner, false, 1}, work, work);
    queue.run(program.kernel("apply_filter"), over(padded), work, filter.spectrum, padded, inner);
    transform_in_passes(queue, {padded, inner, true, 1}, work, work);
    done = queue.run(program.kernel("chirp_and_crop"), over(n), work, out.whole(), out.offset() + start,
                     filter.taps, n, padded, inner, int{axis.inverse}, 1.0 / axis.divisor);
  }
  return done;
}

}  // namespace

Event transform_by_chirp(const Queue& queue, const FftAxis& axis, const RawBuffer& in, const RawBuffer& out) {
  static const TuningTable table{"fft-chirp", "clkit/algo/fft/", {{"portable", "fft_chirp.cl", "GROUP=128"}}};
  const uint64_t n = axis.length;
  uint64_t padded = 1;
  while (padded < 2 * n - 1) padded *= 2;
  if (padded * axis.inner > largest_padded_array) {
    throw Error(concat("fft: the length ", n, " has a prime factor above 13, so an array is padded to ",
                       padded * axis.inner, " elements, but the limit is ", largest_padded_array),
                CL_INVALID_VALUE);
  }

  const TunedProgram& program = tuned_program(queue.device(), table, {{"T", real_type_of(in)}});
  Workspace workspace(queue);
  const ChirpFilter filter{workspace.take(in.type(), padded), workspace.take(in.type(), padded)};
  queue.run(program.kernel("make_filter"), cover(padded).groups(program["GROUP"]), filter.taps, n, padded,
            UINT64_MAX / (2 * n));
  transform_in_passes(queue, {filter.taps.size(), 1, false, filter.taps.size()}, filter.taps,
                      filter.spectrum);

  const PassRunner runner(queue, in);
  if (runner.can_chirp(padded, axis.inner))
    return runner.chirp(pass_of(axis, n, 1, in, out), filter, in, out);
  return convolve_in_passes(queue, program, axis, filter, in, out);
}

}  // namespace clkit::detail
