// Checks a call of fft, and transforms one axis after the other, in the order in which `out` lies in memory.

#include <clkit/algo/fft/fft.hpp>

#include <clkit/algo/fft/axis.hpp>
#include <clkit/array/call_key.hpp>
#include <clkit/array/checks.hpp>
#include <clkit/array/map.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace clkit {
namespace {

Event transform_axes(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out,
                     FftDirection direction) {
  detail::Checks checks(queue.device(), "fft");
  checks.require_type("in", in, {element_type<float2>, element_type<double2>});
  checks.require_type("out", out, {in.type()});
  const Shape& shape = out.rank() > 1 ? out.shape() : in.shape();
  size_t points = 1, leading_axes = shape.size();
  const std::vector<size_t> chosen = checks.axes_of(shape, axes);
  for (const size_t axis : chosen) points *= shape[axis], leading_axes = std::min(leading_axes, axis);
  const RawView source = checks.reads("in", in, shape, leading_axes);
  const RawView target = checks.writes("out", out, shape, detail::InPlace::allowed);
  if (target.size() == 0) return {};
  if (const uint64_t most = 8000000000; target.size() > most)  // kernels count lines in 32 bits
    checks.refuse(concat("in has ", target.size(), " elements, but the limit is ", most));
  checks.require_arithmetic(in.type());
  if (points == 1) return copy(queue, source, target);

  // An input that lies otherwise goes to the results' place first, which needs no scratch.
  const std::vector<size_t> order = detail::memory_order(target.layout);
  detail::Staging staging(queue);
  const RawBuffer results = staging.output(target.permuted(order));
  const RawView ordered = source.permuted(order);
  RawBuffer from = ordered.layout.is_dense() ? staging.input(ordered) : results;
  if (!ordered.layout.is_dense()) copy(queue, ordered, results);

  std::vector<size_t> places;  // of the chosen axes, in memory's order
  for (size_t place = 0; place < order.size(); ++place) {
    if (std::count(chosen.begin(), chosen.end(), order[place]) > 0) places.push_back(place);
  }
  const Shape& lengths = ordered.shape();
  const detail::SmallFft small(
      queue.device(), in.type().scalar == Scalar::float64 ? element_type<double> : element_type<float>,
      lengths, places, detail::SmallFft::complex);
  Event done;
  if (!small.empty()) done = small.run(queue, std::exchange(from, results), results, direction);
  const std::vector<detail::FftAxis> rest =
      detail::along_axes(from, results, lengths, small.others(), direction);
  if (const std::optional<Event> all = transform_together(queue, rest)) return staging.finish(*all);
  for (const detail::FftAxis& axis : rest) done = transform_axis(queue, axis).value();
  return staging.finish(done);
}

}  // namespace

std::vector<detail::FftAxis> detail::along_axes(RawBuffer in, const RawBuffer& out, const Shape& shape,
                                                const std::vector<size_t>& axes, FftDirection direction) {
  std::vector<FftAxis> transforms;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    const size_t length = shape[*axis], inner = element_count({shape.begin() + *axis + 1, shape.end()});
    if (length == 1) continue;
    transforms.push_back({std::exchange(in, out), out, length, inner, direction != FftDirection::forward,
                          direction == FftDirection::inverse ? length : 1});
  }
  return transforms;
}

Event fft(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out,
          FftDirection direction) {
  return detail::repeatable(transform_axes, queue, in, axes, out, direction);
}

Event detail::fft(const Queue& queue, const Shape& lengths, const RawBuffer& in, const RawBuffer& out,
                  FftDirection direction) {
  const size_t points = element_count(lengths);
  if (points == 0 ? !in.empty() : in.size() % points != 0) {
    throw Error(concat("fft: in has ", in.size(), " elements, which is not a whole number of transforms of ",
                       describe(lengths)),
                CL_INVALID_VALUE);
  }
  Shape shape = lengths, axes(lengths.size());
  shape.insert(shape.begin(), points == 0 ? 0 : in.size() / points);
  std::iota(axes.begin(), axes.end(), 1);
  return clkit::fft(queue, RawView(in, Layout(shape)), Axes(axes), out, direction);
}

}  // namespace clkit
