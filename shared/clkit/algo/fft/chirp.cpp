// Bluestein's algorithm. With 2jk = j^2 + k^2 - (k - j)^2 and the chirp c[j] = exp(-pi i j^2 / n),
//
//     out[k] = c[k] * the sum of (in[j] * c[j]) * conj(c[k - j])
//
// which is a convolution, and so can be done by transforms of any length from 2n - 1 up.

#include <clkit/algo/fft/axis.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/tuning.hpp>
#include <clkit/runtime/workspace.hpp>

#include <algorithm>

namespace clkit::detail {

Event transform_by_chirp(const Queue& queue, const FftAxis& axis, const RawBuffer& in, const RawBuffer& out) {
  static const TuningTable table{"fft-chirp", "clkit/algo/fft/", {{"portable", "fft_chirp.cl", ""}}};
  const TunedProgram& program = tuned_program(queue.device(), table, {{"T", real_type_of(in)}});

  const size_t n = axis.length, inner = axis.inner, arrays = in.size() / (n * inner);
  size_t padded = 1;
  while (padded < 2 * n - 1) padded *= 2;

  // The padding makes the data up to four times as large, so a long batch goes in parts.
  const size_t array_bytes = element_count({padded, inner, in.type().size});
  const size_t most_bytes = std::min<uint64_t>(queue.device().info().max_allocation, 256 << 20);
  const size_t arrays_at_once = std::clamp<size_t>(most_bytes / array_bytes, 1, arrays);
  Workspace workspace(queue);
  const auto take = [&](size_t bytes) { return RawBuffer(workspace.take<uint8_t>(bytes)).as(in.type()); };
  const RawBuffer filter = take(padded * in.type().size), room = take(arrays_at_once * array_bytes);

  queue.run(program.kernel("make_filter"), cover(padded), filter, n, padded);
  transform_in_passes(queue, {padded, 1, false, 1}, filter, filter);

  Event done;
  for (size_t first = 0; first < arrays; first += arrays_at_once) {
    const size_t count = std::min(arrays_at_once, arrays - first), start = first * n * inner;
    const RawBuffer work = room.slice(0, count * padded * inner);
    queue.run(program.kernel("chirp_and_pad"), cover(work.size()), in.whole(), in.offset() + start, work,
              work.size(), n, padded, inner, int{axis.inverse});
    transform_in_passes(queue, {padded, inner, false, 1}, work, work);
    queue.run(program.kernel("apply_filter"), cover(work.size()), work, work.size(), filter, padded, inner);
    transform_in_passes(queue, {padded, inner, true, padded}, work, work);
    done = queue.run(program.kernel("chirp_and_crop"), cover(count * n * inner), work, out.whole(),
                     out.offset() + start, count * n * inner, n, padded, inner, int{axis.inverse},
                     1.0 / axis.divisor);
  }
  return done;
}

}  // namespace clkit::detail
