// Checks a call of fft, and transforms one axis after the other.

#include <clkit/algo/fft/fft.hpp>

#include <clkit/algo/arrays.hpp>
#include <clkit/algo/fft/axis.hpp>
#include <clkit/base/text.hpp>

namespace clkit::detail {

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
