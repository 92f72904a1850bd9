// Bluestein's algorithm. With 2jk = j^2 + k^2 - (k - j)^2 and the chirp c[j] = exp(-pi i j^2 / n),
//
//     out[k] = c[k] * the sum of (in[j] * c[j]) * conj(c[k - j])
//
// which is a convolution with the filter conj(c), and so can be done by transforms of any length from
// 2n - 1 up, or from n + m - 1 for the first m results. For an inverse, c is conjugated. With all n results
// the filter is even, so its spectrum is then conjugated too.

#include <clkit/algo/fft/axis.hpp>
#include <clkit/array/map.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

#include <algorithm>
#include <tuple>

namespace clkit::detail {
namespace {

// The kernels count within one array in 32 bits.
constexpr uint64_t largest_padded_array = UINT32_MAX - 1024;
// The padding makes the data up to four times as large, so a long batch goes a few arrays at a time.
// A CPU keeps them in its last cache.
constexpr uint64_t usual_work_bytes = 256 << 20, cached_work_bytes = 4 << 20;

/// Two transforms, whose ends do the rest.
std::optional<Event> convolve_at_ends(const Queue& queue, const FftAxis& axis, const RawBuffer& work) {
  const auto chirped = [&](const FftEnd& end) {
    return FftEnd{std::max(end.form, FftEnd::cut_short), axis.points_at(end), axis.filter};
  };
  const size_t padded = axis.filter.size();
  const FftEnd filtered{FftEnd::plain, 0, axis.filter_spectrum};
  const FftAxis there{axis.in, work, padded, axis.inner, axis.inverse, 1, chirped(axis.from), filtered},
      back{work, axis.out, padded, axis.inner, axis.inverse, axis.divisor, FftEnd(), chirped(axis.to)};
  if (std::optional<Event> done = transform_together(queue, {there, back})) return done;
  return transform_axis(queue, there) ? transform_axis(queue, back) : std::nullopt;
}

Event convolve_with_maps(const Queue& queue, const FftAxis& axis, const RawBuffer& work) {
  const size_t n = axis.length, padded = axis.filter.size(), inner = axis.inner;
  // Each line times the first of `factors`, whose imaginary parts get this sign in a forward transform.
  const auto times = [&](const RawView& lines, const RawBuffer& factors, int sign, uint64_t divisor = 1) {
    return Expression(concat("(z * w.x + (", axis.real_type(), "2)(-z.y, z.x) * (s * w.y)) / divisor"),
                      {{"z", lines},
                       {"w", RawView(factors, Layout({lines.shape()[1], 1}))},
                       {"s", axis.inverse ? -sign : sign},
                       {"divisor", divisor}});
  };

  const Layout arrays({axis.arrays(), n, inner});
  const RawView lines(work, Layout({axis.arrays(), padded, inner}));
  map(queue, times({axis.in, arrays}, axis.filter, -1), lines.sliced(1, 0, n));
  map(queue, Expression(concat("(", axis.real_type(), "2)0"), {}), lines.sliced(1, n, padded));
  transform_axis(queue, {work, work, padded, inner});
  map(queue, times(lines, axis.filter_spectrum, 1), lines);
  transform_axis(queue, {work, work, padded, inner, true});
  return map(queue, times(lines.sliced(1, 0, n), axis.filter, -1, axis.divisor), {axis.out, arrays});
}

std::optional<Event> convolve_in_passes(const Queue& queue, const FftAxis& axis) {
  const size_t padded_array = axis.filter.size() * axis.inner;
  const size_t work_bytes = std::min(queue.device().info().max_allocation,
                                     queue.device().traits().cpu ? cached_work_bytes : usual_work_bytes);
  const size_t at_once =
      std::clamp<size_t>(work_bytes / axis.complex_type().size / padded_array, 1, axis.arrays());
  Workspace workspace(queue);
  const RawBuffer room = workspace.take(axis.complex_type(), at_once * padded_array);

  std::optional<Event> done;
  for (size_t first = 0; first < axis.arrays(); first += at_once) {
    const size_t count = std::min(at_once, axis.arrays() - first);
    const FftAxis part = axis.part(first, count);
    const RawBuffer work = room.slice(0, count * padded_array);
    done = convolve_at_ends(queue, part, work);
    if (!done && !axis.has_plain_ends()) break;
    if (!done) done = convolve_with_maps(queue, part, work);
  }
  return done;
}

}  // namespace

std::pair<RawBuffer, RawBuffer> chirp_filters(const Queue& queue, const FftAxis& axis) {
  const uint64_t n = axis.length, padded = padded_length(queue, axis);
  if (padded * axis.inner > largest_padded_array) {
    throw Error(concat("fft: the length ", n, " has a large prime factor, so an array is padded to ",
                       padded * axis.inner, " elements, but the limit is ", largest_padded_array),
                CL_INVALID_VALUE);
  }

  const auto kept = [&](const char* name, const auto& fill) {
    const std::string key =
        concat("fft ", name, " ", axis.real_type(), " ", n, " ", axis.results(), " ", padded);
    const auto fill_bytes = [&](const RawBuffer& fresh) { fill(fresh.as(axis.complex_type())); };
    return RawBuffer(Workspace(queue).keep<uint8_t>(key, padded * axis.complex_type().size, fill_bytes))
        .as(axis.complex_type());
  };
  const auto make_filter = [&](const RawBuffer& filter, size_t outputs) {
    static const TuningTable table{
        "fft-chirp", "clkit/algo/fft/", {{"portable", "fft_chirp.cl", "GROUP=128"}}};
    const TunedProgram& program = tuned_program(queue.device(), table, {{"T", axis.real_type()}});
    queue.run(program.kernel("make_filter"), cover(padded).groups(program.group()), filter, n, outputs,
              padded, UINT64_MAX / (2 * n));
  };
  const auto make_spectrum = [&](const RawBuffer& spectrum) {
    make_filter(spectrum, axis.results());
    transform_axis(queue, {spectrum, spectrum, spectrum.size(), 1, false, spectrum.size()});
  };
  return {kept("filter", [&](const RawBuffer& filter) { make_filter(filter, n); }),
          kept("spectrum", make_spectrum)};
}

std::optional<Event> transform_by_chirp(const Queue& queue, FftAxis axis) {
  std::tie(axis.filter, axis.filter_spectrum) = chirp_filters(queue, axis);
  return convolve_in_passes(queue, axis);
}

}  // namespace clkit::detail
