// Checks a call of fft, and transforms one axis after the other.

#include <clkit/algo/fft/fft.hpp>

#include <clkit/algo/arrays.hpp>
#include <clkit/algo/fft/pass.hpp>
#include <clkit/runtime/workspace.hpp>

namespace clkit::detail {

Event transform_in_passes(const Queue& queue, const FftAxis& axis, const RawBuffer& in,
                          const RawBuffer& out) {
  const PassRunner runner(queue, in);
  const std::vector<size_t> lengths = runner.lengths_for(axis);

  // Only the last pass can work in place. The others go to and fro between `out` and the scratch.
  Workspace workspace(queue);
  const bool needs_scratch = lengths.size() > (in.overlaps(out) ? 1 : 2);
  const RawBuffer scratch = needs_scratch ? workspace.take(in.type(), in.size()) : out;

  Event done;
  const RawBuffer* from = &in;
  size_t span = 1;
  for (const size_t length : lengths) {
    const bool last = span * length == axis.length;
    const RawBuffer* to = !last && from->overlaps(out) ? &scratch : &out;
    done = runner.run(pass_of(axis, length, span, *from, *to), *from, *to);
    from = to;
    span *= length;
  }
  return done;
}

Event fft(const Queue& queue, const Shape& lengths, const RawBuffer& in, const RawBuffer& out,
          FftDirection direction) {
  const size_t points = element_count(lengths);
  if (points == 0 ? !in.empty() : in.size() % points != 0) {
    throw Error(concat("fft: in has ", in.size(), " elements, which is not a whole number of transforms of ",
                       describe(lengths)),
                CL_INVALID_VALUE);
  }
  require_shape("fft: out", out, {in.size()});
  if (in.empty()) return {};
  if (const uint64_t most = 8000000000; in.size() > most) {  // kernels count lines in 32 bits
    throw Error(concat("fft: in has ", in.size(), " elements, but the limit is ", most), CL_INVALID_VALUE);
  }
  const bool in_place = in.overlaps(out) && in.byte_offset() == out.byte_offset();
  if (!in_place) require_apart("fft: in and out", in, out);
  if (in.type() == element_type<double2>) queue.device().require_fp64("fft of doubles");
  if (points == 1) return in_place ? queue.marker() : queue.copy(Buffer<uint8_t>(in), Buffer<uint8_t>(out));

  Event done;
  size_t inner = 1;
  for (auto length = lengths.rbegin(); length != lengths.rend(); inner *= *length++) {
    if (*length == 1) continue;
    const FftAxis axis{*length, inner, direction != FftDirection::forward,
                       direction == FftDirection::inverse ? *length : 1};
    const RawBuffer& from = inner == 1 ? in : out;
    done = is_smooth(*length) ? transform_in_passes(queue, axis, from, out)
                              : transform_by_chirp(queue, axis, from, out);
  }
  return done;
}

}  // namespace clkit::detail
