// An even number of reals is transformed as half as many complex numbers, and fft_real.cl untangles the
// result. An odd number is made complex. The other axes then take ordinary transforms of the halved array.

#include <clkit/algo/fft/fft.hpp>

#include <clkit/array/checks.hpp>
#include <clkit/array/map.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit {
namespace detail {
namespace {

/// The arrays of one call, with the halved axis last.
class RealTransform {
 public:
  RealTransform(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out, bool inverse)
      : queue_(queue), reals_(inverse ? out : in), spectrum_(inverse ? in : out), staging_(queue) {
    Checks checks(queue.device(), inverse ? "irfft" : "rfft");
    checks.require_type(inverse ? "out" : "in", reals_, {element_type<float>, element_type<double>});
    checks.require_type(inverse ? "in" : "out", spectrum_, {ElementType::named(real_type() + "2")});
    checks.require_arithmetic(reals_.type());
    Shape shape = reals_.shape();
    others_ = checks.axes_of(shape, axes);
    if (others_.empty()) checks.refuse("it needs an axis");
    const size_t halved = others_.back();
    n_ = shape[halved];
    if (n_ == 0) checks.refuse("there is no transform of 0 points");
    shape[halved] = n_ / 2 + 1;

    const RawView source = checks.reads("in", in, inverse ? shape : in.shape());
    const RawView target = checks.writes("out", out, inverse ? out.shape() : shape);
    reals_ = with_axis_last(inverse ? target : source, halved);
    spectrum_ = with_axis_last(inverse ? source : target, halved);
    others_.pop_back();
    for (size_t& axis : others_) axis -= axis > halved;
  }

  Event forward() {
    if (reals_.size() == 0) return {};
    const RawView lines = complex_lines(), spectrum(staging_.output(spectrum_), Layout(spectrum_.shape()));
    Event done;
    if (n_ % 2 == 1) {
      map(queue_, {concat("(", real_type(), "2)(x, 0)"), {{"x", reals_}}}, lines);
      fft(queue_, lines, lines);
      done = copy(queue_, lines.sliced(lines.rank() - 1, 0, n_ / 2 + 1), spectrum);
    } else {
      if (!lie_in_pairs()) copy(queue_, reals_, lines.buffer.as(reals_.type()));
      fft(queue_, lie_in_pairs() ? as_pairs(lines) : lines, lines);
      done = run("untangle", lines.buffer, spectrum.buffer, n_ / 4 + 1);
    }
    return staging_.finish(others_.empty() ? done : fft(queue_, spectrum, Axes(others_), spectrum));
  }

  Event inverse() {
    if (reals_.size() == 0) return {};
    const RawBuffer spectrum =
        others_.empty() ? staging_.input(spectrum_) : staging_.take(spectrum_.type(), spectrum_.size());
    if (!others_.empty())
      fft(queue_, spectrum_, Axes(others_), RawView(spectrum, Layout(spectrum_.shape())),
          FftDirection::inverse);

    const RawView lines = complex_lines();
    run(n_ % 2 == 1 ? "mirror" : "tangle", spectrum, lines.buffer, n_ % 2 == 1 ? n_ / 2 + 1 : n_ / 4 + 1);
    if (lie_in_pairs()) return fft(queue_, lines, as_pairs(lines), FftDirection::inverse);
    fft(queue_, lines, lines, FftDirection::inverse);
    const RawView parts(lines.buffer.as(reals_.type()));
    return copy(queue_, parts.sliced(0, 0, parts.size(), n_ % 2 + 1).reshaped(reals_.shape()), reals_);
  }

 private:
  std::string real_type() const { return reals_.type().name(); }

  /// Scratch memory for the complex transforms of the last axis.
  RawView complex_lines() {
    Shape shape = reals_.shape();
    if (n_ % 2 == 0) shape.back() /= 2;
    return {staging_.take(spectrum_.type(), element_count(shape)), Layout(shape)};
  }

  bool lie_in_pairs() const {
    return n_ % 2 == 0 && reals_.layout.is_dense() && reals_.buffer.offset() % 2 == 0;
  }
  RawView as_pairs(const RawView& lines) const {
    return {reals_.buffer.slice(0, reals_.size()).as(lines.type()), lines.layout};
  }

  Event run(const char* kernel, const RawBuffer& from, const RawBuffer& to, size_t values_of_k) const {
    static const TuningTable table{
        "fft-real",
        "clkit/algo/fft/",
        {{"cpu", "fft_real.cl", "GROUP=64 WIDTH=8"}, {"portable", "fft_real.cl", "GROUP=256 WIDTH=1"}}};
    const TunedProgram& program = tuned_program(queue_.device(), table, {{"T", real_type()}});
    const size_t jobs = reals_.size() / n_ * divide_up(values_of_k, program["WIDTH"]);
    return queue_.run(program.kernel(kernel), cover(jobs).groups(program.group()), from.whole(),
                      from.offset(), to.whole(), to.offset(), n_, jobs);
  }

  const Queue& queue_;
  RawView reals_, spectrum_;
  std::vector<size_t> others_;
  size_t n_;
  Staging staging_;
};

}  // namespace
}  // namespace detail

Event rfft(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out) {
  return detail::RealTransform(queue, in, axes, out, false).forward();
}

Event irfft(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out) {
  return detail::RealTransform(queue, in, axes, out, true).inverse();
}

}  // namespace clkit
