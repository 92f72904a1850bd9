// An even number of reals is transformed as half as many complex numbers, and fft_real.cl untangles the
// result. An odd number is made complex. Where it can, the transform's own kernel does either as it reads and
// writes. The other axes then take ordinary transforms of the halved array.

#include <clkit/algo/fft/fft.hpp>

#include <clkit/algo/fft/axis.hpp>
#include <clkit/array/call_key.hpp>
#include <clkit/array/checks.hpp>
#include <clkit/array/map.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/tuning/kernel_table.hpp>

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
    const RawView spectrum(staging_.output(spectrum_), Layout(spectrum_.shape()));
    const RawBuffer reals = is_in_order() ? in_place() : staging_.take(reals_.type(), reals_.size());
    if (!is_in_order()) copy(queue_, reals_, reals);
    const SmallFft small = join_innermost(SmallFft::from_reals);
    if (const std::optional<Event> all = small.empty() ? forward_together(reals, spectrum) : std::nullopt)
      return staging_.finish(*all);
    const Event done = small.empty() ? to_spectrum(reals, spectrum)
                                     : small.run(queue_, reals, spectrum.buffer, FftDirection::forward);
    return staging_.finish(others_.empty() ? done : fft(queue_, spectrum, Axes(others_), spectrum));
  }

  Event inverse() {
    if (reals_.size() == 0) return {};
    const SmallFft small = join_innermost(SmallFft::to_reals);
    const RawBuffer spectrum =
        others_.empty() ? staging_.input(spectrum_) : staging_.take(spectrum_.type(), spectrum_.size());
    const RawBuffer reals = is_in_order() ? in_place() : staging_.take(reals_.type(), reals_.size());
    std::optional<Event> done = small.empty() ? inverse_together(spectrum, reals) : std::nullopt;
    if (!done) {
      const RawView dense(spectrum, Layout(spectrum_.shape()));
      if (!others_.empty()) fft(queue_, spectrum_, Axes(others_), dense, FftDirection::inverse);
      done = small.empty() ? from_spectrum(spectrum, reals)
                           : small.run(queue_, spectrum, reals, FftDirection::inverse);
    }
    return is_in_order() ? *done : copy(queue_, reals, reals_);
  }

 private:
  std::string real_type() const { return reals_.type().name(); }
  bool is_odd() const { return n_ % 2 == 1; }
  bool is_in_order() const {
    return reals_.layout.is_dense() && (is_odd() || reals_.buffer.offset() % 2 == 0);
  }
  RawBuffer in_place() const { return reals_.buffer.slice(0, reals_.size()); }

  /// Takes its axes out of the others.
  SmallFft join_innermost(SmallFft::Form form) {
    std::vector<size_t> axes = others_;
    axes.push_back(reals_.rank() - 1);
    SmallFft small(queue_.device(), reals_.type(), reals_.shape(), axes, form);
    if (!small.empty()) others_ = small.others();
    return small;
  }

  FftAxis halving(const RawBuffer& reals, const RawBuffer& spectrum, bool in_pairs) const {
    if (!in_pairs)
      return {reals, spectrum, n_, 1, false, 1, {FftEnd::reals, n_}, {FftEnd::cut_short, n_ / 2 + 1}};
    return {as_points(reals), spectrum, n_ / 2, 1, false, 1, {}, {FftEnd::tangled, n_ / 2 + 1}};
  }

  FftAxis doubling(const RawBuffer& spectrum, const RawBuffer& reals) const {
    const FftEnd half{is_odd() ? FftEnd::half_spectrum : FftEnd::tangled, n_ / 2 + 1};
    return {spectrum, as_points(reals), points(), 1,
            true,     points(),         half,     {is_odd() ? FftEnd::reals : FftEnd::plain, n_}};
  }

  /// A line that takes several passes cannot be untangled by the last. Twice the work is quicker than a
  /// launch.
  std::optional<Event> forward_together(const RawBuffer& reals, const RawView& spectrum) const {
    std::vector<FftAxis> axes =
        along_axes(spectrum.buffer, spectrum.buffer, spectrum.shape(), others_, FftDirection::forward);
    const bool in_pairs = !is_odd() && n_ > 2;
    axes.insert(axes.begin(), halving(reals, spectrum.buffer, in_pairs));
    std::optional<Event> done = n_ > 1 ? transform_together(queue_, axes) : std::nullopt;
    if (done || !in_pairs) return done;
    axes[0] = halving(reals, spectrum.buffer, false);
    return transform_together(queue_, axes);
  }

  std::optional<Event> inverse_together(const RawBuffer& spectrum, const RawBuffer& reals) const {
    if (points() == 1 || !spectrum_.layout.is_dense()) return std::nullopt;
    const RawBuffer in = spectrum_.buffer.slice(0, spectrum_.size());
    std::vector<FftAxis> axes = along_axes(in, spectrum, spectrum_.shape(), others_, FftDirection::inverse);
    axes.push_back(doubling(axes.empty() ? in : spectrum, reals));
    return transform_together(queue_, axes);
  }

  Event to_spectrum(const RawBuffer& reals, const RawView& spectrum) {
    const FftAxis whole = halving(reals, spectrum.buffer, !is_odd());
    if (std::optional<Event> done = points() > 1 ? transform_axis(queue_, whole) : std::nullopt) return *done;

    if (n_ == 2) return run("untangle", whole.in, spectrum.buffer, 1);
    const RawView lines = complex_lines();
    if (is_odd()) map(queue_, {concat("(", real_type(), "2)(x, 0)"), {{"x", reals}}}, lines.buffer);
    fft(queue_, is_odd() ? lines : RawView(whole.in, lines.layout), lines);
    return is_odd() ? copy(queue_, lines.sliced(1, 0, whole.to.points), spectrum.buffer)
                    : run("untangle", lines.buffer, spectrum.buffer, n_ / 4 + 1);
  }

  Event from_spectrum(const RawBuffer& spectrum, const RawBuffer& reals) {
    const FftAxis whole = doubling(spectrum, reals);
    if (std::optional<Event> done = points() > 1 ? transform_axis(queue_, whole) : std::nullopt) return *done;

    const RawView lines = complex_lines();
    run(is_odd() ? "mirror" : "tangle", spectrum, lines.buffer, is_odd() ? whole.from.points : n_ / 4 + 1);
    Event done =
        fft(queue_, lines, is_odd() ? lines : RawView(whole.out, lines.layout), FftDirection::inverse);
    if (!is_odd()) return done;
    return copy(queue_, RawView(lines.buffer.as(reals.type()), Layout({reals.size()}, {2})), reals);
  }

  /// These describe the complex transforms of the last axis.
  size_t points() const { return is_odd() ? n_ : n_ / 2; }
  RawBuffer as_points(const RawBuffer& reals) const { return is_odd() ? reals : reals.as(spectrum_.type()); }
  RawView complex_lines() {
    const Shape shape{reals_.size() / n_, points()};
    return {staging_.take(spectrum_.type(), element_count(shape)), Layout(shape)};
  }

  Event run(const char* kernel, const RawBuffer& from, const RawBuffer& to, size_t values_of_k) const {
    using Table = KernelTable<size_t, std::nullptr_t>;  // of the values of k
    const Table::File file{"fft_real.cl", nullptr};
    const Table::Sizes few{[](const Device&, const size_t& values) { return values < 32; }};
    static const Table table{"fft-real",
                             "clkit/algo/fft/",
                             {{"cpu", file, "GROUP=16 WIDTH=1 LINES=16", few},
                              {"cpu", file, "GROUP=64 WIDTH=8 LINES=1"},
                              {"portable", file, "GROUP=256 WIDTH=1 LINES=1"}}};
    const size_t lines = reals_.size() / n_;
    const TunedProgram& program = table.choose(queue_.device(), values_of_k, {{"T", real_type()}}).program;
    const size_t jobs = divide_up(lines, program["LINES"]) * divide_up(values_of_k, program["WIDTH"]);
    return queue_.run(program.kernel(kernel), cover(jobs).groups(program.group()), from.whole(),
                      from.offset(), to.whole(), to.offset(), n_, lines);
  }

  const Queue& queue_;
  RawView reals_, spectrum_;
  std::vector<size_t> others_;
  size_t n_;
  Staging staging_;
};

Event transform_reals(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out,
                      bool inverse) {
  RealTransform transform(queue, in, axes, out, inverse);
  return inverse ? transform.inverse() : transform.forward();
}

}  // namespace
}  // namespace detail

Event rfft(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out) {
  return detail::repeatable(detail::transform_reals, queue, in, axes, out, false);
}

Event irfft(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out) {
  return detail::repeatable(detail::transform_reals, queue, in, axes, out, true);
}

}  // namespace clkit
