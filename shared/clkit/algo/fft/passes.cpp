// A transform along one axis as passes over memory, with the kernel that suits the device.

#include <clkit/algo/fft/axis.hpp>
#include <clkit/algo/fft/factors.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/kernel_table.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace clkit::detail {
namespace {

/// As in fft_pass.h, which describes it.
struct alignas(8) Pass {
  /// The pass that joins transforms of `joined` points, `points` at a time.
  Pass(const FftAxis& axis, size_t points, size_t joined)
      : in_offset(axis.in.offset()),
        out_offset(axis.out.offset()),
        divisor(joined * points == axis.length ? axis.divisor : 1),
        length(points),
        lines(axis.arrays() * axis.inner * (axis.length / points)),
        in_stride(axis.length / points * axis.inner),
        out_stride(joined * axis.inner),
        inner(axis.inner),
        span(joined),
        inverse(axis.inverse),
        in_points(axis.points_at(axis.from)),
        out_points(axis.points_at(axis.to)) {}

  uint64_t in_offset, out_offset, radices = 0, divisor;
  uint32_t length, lines, in_stride, out_stride, inner, span, inverse, in_points, out_points;
};

constexpr size_t radix_bits = 6;

/// What a GPU's kernel is compiled for. The shortest pass serves to learn the row's fields.
struct Plan {
  size_t length = 2;
  std::vector<size_t> radices = {2};
  size_t items = 1, lines = 1;  // work-items for each line, and lines for each group
  bool strided_in = false, strided_out = false, twisted = false, chirped = false;
  FftEnd from{}, to{};
};

struct Launcher {
  std::vector<size_t> (*pass_lengths)(const TunedProgram& row, const FftAxis&);
  Event (*run)(const Queue&, const TunedProgram& row, const FftAxis&, Pass);
  size_t (*padding)(const TunedProgram& row, const FftAxis&);  // on the chip; 0 if it does not fit
  bool (*takes)(const FftAxis&);                               // its ends
  size_t largest_prime;
};

using Table = KernelTable<FftAxis, Launcher>;
const Table& table();

Table::Choice compile(const Queue& queue, const FftAxis& axis, const Plan& plan = {}) {
  std::string stages;
  size_t span = 1, points = 0;
  for (const size_t radix : plan.radices) {
    stages += concat("STAGE(", radix, ",", span, ")");
    span *= radix;
    points = std::max(points, divide_up(plan.length / radix, plan.items) * radix);
  }
  return table().choose(queue.device(), axis,
                        {{"T", axis.real_type()},
                         {"LENGTH", plan.length},
                         {"STAGES", stages},
                         {"FIRST_RADIX", plan.radices.front()},
                         {"LAST_RADIX", plan.radices.back()},
                         {"POINTS", points},
                         {"ITEMS", plan.items},
                         {"LINES", plan.lines},
                         {"STRIDED_IN", plan.strided_in},
                         {"STRIDED_OUT", plan.strided_out},
                         {"TWISTED", plan.twisted},
                         {"CHIRPED", plan.chirped},
                         {"READS", static_cast<int>(plan.from.form)},
                         {"WRITES", static_cast<int>(plan.to.form)},
                         {"CHIRPS_IN", !plan.from.factors.empty()},
                         {"FILTERS_OUT", !plan.to.factors.empty()}});
}

/// Element r * span + k - 1 is exp(-2 pi i r k / (span * radix)), for each stage's span and radix.
template <class Complex>
RawBuffer twiddle_table(const Queue& queue, const std::vector<size_t>& radices) {
  const size_t length = element_count(radices);
  const std::string key = concat("fft ", element_type<Complex>.name(), " ", join(radices));
  return Workspace(queue).keep<Complex>(key, length - 1, [&](const Buffer<Complex>& buffer) {
    std::vector<Complex> table(length - 1);
    size_t span = 1;
    for (const size_t radix : radices) {
      for (size_t i = span; i < span * radix; ++i) {
        const size_t r = i / span, k = i % span;
        const long double angle = -2 * std::acos(-1.0L) * (r * k) / (span * radix);
        table[i - 1].x = std::cos(angle);
        table[i - 1].y = std::sin(angle);
      }
      span *= radix;
    }
    queue.write(table, buffer);
  });
}

RawBuffer twiddles(const Queue& queue, const FftAxis& axis, const std::vector<size_t>& radices) {
  return axis.has_doubles() ? twiddle_table<double2>(queue, radices) : twiddle_table<float2>(queue, radices);
}

std::vector<size_t> fewest_passes(const TunedProgram& row, const FftAxis& axis) {
  if (axis.length <= row[axis.inner == 1 ? "LONGEST" : "LONGEST_STRIDED"]) return {axis.length};
  return even_factors(axis.length, row["LONGEST_STRIDED"]);
}

std::vector<size_t> one_stage_each(const TunedProgram& row, const FftAxis& axis) {
  return radices_of(axis.length, row["RADIX"]);
}

/// The least of these times a power of two that reaches `least`.
size_t least_multiple(std::initializer_list<size_t> odd_factors, size_t least) {
  size_t best = SIZE_MAX;
  for (size_t padded : odd_factors) {
    while (padded < least) padded *= 2;
    best = std::min(best, padded);
  }
  return best;
}

/// The two ends of an even filter may share a place.
size_t to_smooth_length(const FftAxis& axis) {
  return least_multiple({1, 3, 5, 9, 15}, std::min(axis.length + axis.results() - 1, 2 * axis.length - 2));
}

/// On the chip strides matter little, since memory is touched for only half the points, and once for two
/// transforms. In a short line, an odd factor would take one more stage.
size_t padding_in_groups(const TunedProgram& row, const FftAxis& axis) {
  const size_t least = axis.length + axis.results() - 1;
  const size_t padded = least <= 256 ? least_multiple({1}, least) : least_multiple({1, 3, 5}, least);
  return padded <= row["LONGEST"] ? padded : 0;
}

size_t padding_in_lanes(const TunedProgram& row, const FftAxis& axis) {
  const size_t padded = to_smooth_length(axis);
  return padded <= row["LONGEST"] ? padded : 0;
}

size_t no_padding(const TunedProgram&, const FftAxis&) { return 0; }

bool any_ends(const FftAxis&) { return true; }
bool plain_ends(const FftAxis& axis) { return axis.has_plain_ends(); }
bool complex_ends(const FftAxis& axis) {
  return axis.from.form != FftEnd::reals && axis.to.form != FftEnd::reals &&
         axis.from.form != FftEnd::half_spectrum;
}

std::vector<size_t> radices_in_groups(const TunedProgram& row, const Plan& plan, bool is_strided) {
  const size_t length = plan.length, power_of_two = length & -length, largest = row["RADIX"];
  // A short line is still shared by several work-items, so that together they read whole sectors.
  if (!is_strided && length <= 64) return radices_of(length, std::clamp<size_t>(length / 4, 2, largest));
  if (!plan.chirped || length == power_of_two) return fewest_radices(length, largest);

  size_t outer = largest;  // convolve() in fft_local.cl needs the same radix at both ends
  while (outer * outer > power_of_two) outer /= 2;
  std::vector<size_t> radices = fewest_radices(length / outer / outer, largest);
  radices.insert(radices.begin(), outer);
  radices.push_back(outer);
  return radices;
}

Event run_in_groups(const Queue& queue, const TunedProgram& row, const FftAxis& axis, Pass pass) {
  Plan plan;
  plan.chirped = !axis.filter.empty();
  plan.length = plan.chirped ? axis.filter.size() : pass.length;
  plan.from = axis.from, plan.to = axis.to;
  if (plan.chirped) plan.from.factors = plan.to.factors = axis.filter;
  plan.strided_in = pass.in_stride > 1;
  plan.twisted = pass.span > 1;
  plan.radices = radices_in_groups(row, plan, pass.out_stride > 1);
  // A stage has one role, and so have the two that meet in a convolution.
  plan.strided_out = plan.radices.size() == 1 || plan.chirped ? plan.strided_in : pass.out_stride > 1;

  plan.items = plan.length / plan.radices[0];
  // A convolution of doubles wants more registers than a large group has.
  const size_t longest_shared = row["LONGEST_STRIDED"] / (plan.chirped && axis.has_doubles() ? 2 : 1);
  plan.lines = plan.strided_in && plan.length <= longest_shared ? row["STRIDED_LINES"] : 1;
  while (plan.items > 1 && plan.items * plan.lines > row["LARGE_GROUP"])
    plan.items = divide_up(plan.items, 2);
  while (2 * plan.items * plan.lines <= row["SMALL_GROUP"]) plan.lines *= 2;

  const size_t group = plan.items * plan.lines;
  return queue.run(compile(queue, axis, plan).program.kernel("fft_pass"),
                   Range{divide_up(pass.lines, plan.lines) * group}.groups(group), axis.in.whole(),
                   axis.out.whole(), pass, twiddles(queue, axis, plan.radices), axis.first_factors(),
                   axis.last_factors());
}

Event run_in_lanes(const Queue& queue, const TunedProgram& row, const FftAxis& axis, Pass pass) {
  const std::vector<size_t> radices =
      radices_of(std::max<size_t>(pass.length, axis.filter.size()), row["RADIX"]);
  for (size_t stage = 0; stage < radices.size(); ++stage)
    pass.radices |= uint64_t{radices[stage]} << radix_bits * stage;
  const size_t items =
      std::min(divide_up(pass.lines, row["WIDTH"]), 16 * queue.device().info().compute_units);
  return queue.run(row.kernel("fft_pass"), Range{items}.groups(1), axis.in.whole(), axis.out.whole(), pass,
                   twiddles(queue, axis, radices), axis.first_factors(), axis.last_factors(),
                   axis.filter.size(), static_cast<int>(axis.from.form), static_cast<int>(axis.to.form),
                   int{!axis.from.factors.empty()}, int{!axis.to.factors.empty()});
}

Event run_butterflies(const Queue& queue, const TunedProgram&, const FftAxis& axis, Pass pass) {
  const Table::Choice choice = compile(queue, axis, {pass.length, {pass.length}});
  return queue.run(choice.program.kernel("fft_pass"), cover(pass.lines).groups(choice.program.group()),
                   axis.in.whole(), axis.out.whole(), pass);
}

// RADIX bounds the butterflies of a power of two. A pass transforms lines of at most LONGEST points,
// or LONGEST_STRIDED where those are not next to each other. The files explain their other fields.
const Table& table() {
  const Table::File in_groups{"fft_local.cl",
                              {fewest_passes, run_in_groups, padding_in_groups, any_ends, 31}},
      in_lanes{"fft_cpu.cl", {fewest_passes, run_in_lanes, padding_in_lanes, complex_ends, 61}},
      butterflies{"fft_portable.cl", {one_stage_each, run_butterflies, no_padding, plain_ends, 13}};
  const Table::Sizes floats{[](const Device&, const FftAxis&axis) { return !axis.has_doubles(); }},
      doubles{[](const Device&, const FftAxis&axis) { return axis.has_doubles(); }, "fft-double"};
  // clang-format off
  static const Table rows{"fft", "clkit/algo/fft/", {
      {"hopper", in_groups, "RADIX=16 LONGEST=16384 LONGEST_STRIDED=4096 STRIDED_LINES=4 SMALL_GROUP=128 LARGE_GROUP=1024 AHEAD=64", floats},
      {"nvidia", in_groups, "RADIX=16 LONGEST=4096 LONGEST_STRIDED=512 STRIDED_LINES=8 SMALL_GROUP=128 LARGE_GROUP=512", floats},
      {"avx512", in_lanes, "RADIX=8 LONGEST=4096 LONGEST_STRIDED=2048 WIDTH=16", floats},
      {"avx2", in_lanes, "RADIX=4 LONGEST=2048 LONGEST_STRIDED=2048 WIDTH=8", floats},
      {"cpu", in_lanes, "RADIX=8 LONGEST=2048 LONGEST_STRIDED=2048 WIDTH=4", floats},
      {"cpu", in_lanes, "RADIX=8 LONGEST=512 LONGEST_STRIDED=512 WIDTH=4", floats},
      {"mali", butterflies, "RADIX=4 GROUP=64", floats},
      {"gpu", in_groups, "RADIX=16 LONGEST=1024 LONGEST_STRIDED=128 STRIDED_LINES=8 SMALL_GROUP=64 LARGE_GROUP=64", floats},
      {"portable", butterflies, "RADIX=8 GROUP=64", floats},
      {"hopper", in_groups, "RADIX=16 LONGEST=8192 LONGEST_STRIDED=2048 STRIDED_LINES=4 SMALL_GROUP=128 LARGE_GROUP=512", doubles},
      {"nvidia", in_groups, "RADIX=8 LONGEST=2048 LONGEST_STRIDED=512 STRIDED_LINES=4 SMALL_GROUP=128 LARGE_GROUP=512", doubles},
      {"avx512", in_lanes, "RADIX=8 LONGEST=4096 LONGEST_STRIDED=2048 WIDTH=8", doubles},
      {"avx2", in_lanes, "RADIX=4 LONGEST=2048 LONGEST_STRIDED=2048 WIDTH=4", doubles},
      {"cpu", in_lanes, "RADIX=8 LONGEST=256 LONGEST_STRIDED=256 WIDTH=4", doubles},
      {"portable", butterflies, "RADIX=4 GROUP=64", doubles}}};
  // clang-format on
  return rows;
}

/// The length of the convolution, or 0 if it takes more than one pass.
size_t padded_on_chip(const Table::Choice& choice, const FftAxis& axis) {
  return choice.launcher.padding(choice.program, axis);
}

std::optional<Event> run_passes(const Queue& queue, const FftAxis& axis) {
  const Table::Choice choice = compile(queue, axis);
  const auto& [row, launcher] = choice;
  if (!launcher.takes(axis)) return std::nullopt;

  // The factors that have no butterfly are a convolution. If only they fit the chip, that is the first pass.
  const size_t rough = rough_part(axis.length, launcher.largest_prime);
  const FftAxis first{axis.in, axis.out, rough, axis.length / rough * axis.inner};
  if (rough > 1 &&
      (rough == axis.length || padded_on_chip(choice, axis) > 0 || padded_on_chip(choice, first) == 0))
    return transform_by_chirp(queue, axis);
  std::vector<size_t> lengths = rough > 1 ? even_factors(axis.length / rough, row["LONGEST_STRIDED"])
                                          : launcher.pass_lengths(row, axis);
  if (rough > 1) lengths.insert(lengths.begin(), rough);
  if (axis.is_tangled() && lengths.size() > 1) return std::nullopt;

  // Only the last pass can work in place. The others go to and fro between a home and the scratch.
  Workspace workspace(queue);
  const auto take = [&] {
    return workspace.take(axis.complex_type(), axis.arrays() * axis.length * axis.inner);
  };
  const RawBuffer home = axis.to.form == FftEnd::plain || lengths.size() == 1 ? axis.out : take();
  const RawBuffer scratch = lengths.size() > (axis.in.overlaps(home) ? 1 : 2) ? take() : home;

  Event done;
  FftAxis step = axis;
  if (rough > 1) std::tie(step.filter, step.filter_spectrum) = chirp_filters(queue, first);
  size_t span = 1;
  for (const size_t length : lengths) {
    const bool last = span * length == axis.length;
    step.out = last ? axis.out : step.in.overlaps(home) ? scratch : home;
    step.to = last ? axis.to : FftEnd{};
    done = launcher.run(queue, row, step, {step, length, span});
    step.in = step.out, step.from = {}, step.filter = step.filter_spectrum = axis.filter;
    span *= length;
  }
  return done;
}

}  // namespace

std::optional<Event> transform_axis(const Queue& queue, const FftAxis& axis) {
  return with_fallback(queue, [&] { return run_passes(queue, axis); });
}

size_t padded_length(const Queue& queue, const FftAxis& axis) {
  const size_t on_chip = padded_on_chip(compile(queue, axis), axis);
  return on_chip > 0 ? on_chip : to_smooth_length(axis);
}

std::optional<Event> chirp_in_one_pass(const Queue& queue, const FftAxis& axis) {
  const Table::Choice choice = compile(queue, axis);
  // After a fallback, the filter may be another kernel's.
  if (padded_on_chip(choice, axis) != axis.filter.size() || !choice.launcher.takes(axis)) return std::nullopt;
  return choice.launcher.run(queue, choice.program, axis, {axis, axis.length, 1});
}

}  // namespace clkit::detail
