// Transforms along axes as passes over memory, with the kernel that suits the device.

#include <clkit/algo/fft/factors.hpp>
#include <clkit/algo/fft/pass.hpp>
#include <clkit/array/map.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/kernel_table.hpp>

#include <algorithm>
#include <tuple>

namespace clkit::detail {
namespace {

constexpr size_t largest_convolved = 8192;  // in one pass, on any device

struct Launcher {
  std::vector<size_t> (*pass_lengths)(const TunedProgram& row, const FftAxis&);
  Event (*run)(const Queue&, const TunedProgram& row, const std::vector<FftStep>&);
  size_t (*padding)(const TunedProgram& row, const FftAxis&);  // on the chip; 0 if it does not fit
  bool (*takes)(const FftAxis&, bool in_one_pass);             // its ends
  bool (*joins_axes)(const Device&, const FftAxis&);
  size_t largest_prime;
};

struct Job {
  bool has_doubles, must_be_portable = false;
};

using Table = KernelTable<Job, Launcher>;
const Table& table();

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

bool any_ends(const FftAxis& axis, bool in_one_pass) {
  return axis.to.form != FftEnd::tangled || in_one_pass;
}
bool plain_ends(const FftAxis& axis, bool) { return axis.has_plain_ends(); }
bool ends_in_lanes(const FftAxis& axis, bool in_one_pass) {
  return in_one_pass || std::max(axis.from.form, axis.to.form) <= FftEnd::cut_short;
}

bool when_small(const Device& device, const FftAxis& axis) {
  return passes_share_launches(device, axis.complex_bytes());
}
bool always(const Device&, const FftAxis&) { return true; }
bool never(const Device&, const FftAxis&) { return false; }

Event run_butterflies(const Queue& queue, const TunedProgram&, const std::vector<FftStep>& steps) {
  Event done;
  for (const auto& [axis, pass] : steps) {
    const Defines defines{{"T", axis.real_type()}, {"LENGTH", pass.length}};
    const TunedProgram& program = table().choose(queue.device(), {axis.has_doubles(), true}, defines).program;
    done = queue.run(program.kernel("fft_pass"), cover(pass.lines).groups(program.group()), axis.in.whole(),
                     axis.out.whole(), pass);
  }
  return done;
}

template <bool HasDoubles, bool IsPortable>
bool serves(const Device&, const Job& job) {
  return job.has_doubles == HasDoubles && (IsPortable || !job.must_be_portable);
}

// RADIX bounds the butterflies of a power of two. A pass transforms lines of at most LONGEST points,
// or LONGEST_STRIDED where those are not next to each other. The files explain their other fields.
const Table& table() {
  const Table::File in_groups{"fft_local.cl",
                              {fewest_passes, run_in_groups, padding_in_groups, any_ends, when_small, 31}},
      in_lanes{"fft_cpu.cl", {fewest_passes, run_in_lanes, padding_in_lanes, ends_in_lanes, always, 61}},
      butterflies{"fft_portable.cl", {one_stage_each, run_butterflies, no_padding, plain_ends, never, 13}};
  const Table::Sizes floats{serves<false, false>}, doubles{serves<true, false>, "fft-double"},
      portable_floats{serves<false, true>}, portable_doubles{serves<true, true>, "fft-double"};
  // clang-format off
  static const Table rows{"fft", "clkit/algo/fft/", {
      {"hopper", in_groups, "RADIX=16 LONGEST=16384 LONGEST_STRIDED=4096 STRIDED_LINES=4 SMALL_GROUP=128 LARGE_GROUP=1024 AHEAD=64", floats},
      {"nvidia", in_groups, "RADIX=16 LONGEST=4096 LONGEST_STRIDED=512 STRIDED_LINES=8 SMALL_GROUP=128 LARGE_GROUP=512", floats},
      {"avx512", in_lanes, "RADIX=8 LONGEST=4096 LONGEST_STRIDED=2048 WIDTH=16", floats},
      {"avx2", in_lanes, "RADIX=4 LONGEST=4096 LONGEST_STRIDED=2048 WIDTH=8", floats},
      {"avx2", in_lanes, "RADIX=4 LONGEST=2048 LONGEST_STRIDED=2048 WIDTH=8", floats},
      {"cpu", in_lanes, "RADIX=8 LONGEST=2048 LONGEST_STRIDED=2048 WIDTH=4", floats},
      {"cpu", in_lanes, "RADIX=8 LONGEST=512 LONGEST_STRIDED=512 WIDTH=4", floats},
      {"mali", butterflies, "RADIX=4 GROUP=64", portable_floats},
      {"gpu", in_groups, "RADIX=16 LONGEST=1024 LONGEST_STRIDED=128 STRIDED_LINES=8 SMALL_GROUP=64 LARGE_GROUP=64", floats},
      {"portable", butterflies, "RADIX=8 GROUP=64", portable_floats},
      {"hopper", in_groups, "RADIX=16 LONGEST=8192 LONGEST_STRIDED=2048 STRIDED_LINES=4 SMALL_GROUP=128 LARGE_GROUP=512", doubles},
      {"nvidia", in_groups, "RADIX=8 LONGEST=2048 LONGEST_STRIDED=512 STRIDED_LINES=4 SMALL_GROUP=128 LARGE_GROUP=512", doubles},
      {"avx512", in_lanes, "RADIX=8 LONGEST=4096 LONGEST_STRIDED=2048 WIDTH=8", doubles},
      {"avx2", in_lanes, "RADIX=4 LONGEST=4096 LONGEST_STRIDED=2048 WIDTH=4", doubles},
      {"avx2", in_lanes, "RADIX=4 LONGEST=2048 LONGEST_STRIDED=2048 WIDTH=4", doubles},
      {"cpu", in_lanes, "RADIX=8 LONGEST=256 LONGEST_STRIDED=256 WIDTH=4", doubles},
      {"portable", butterflies, "RADIX=4 GROUP=64", portable_doubles}}};
  // clang-format on
  return rows;
}

Table::Choice choose_row(const Queue& queue, const FftAxis& axis, Defines defines = shortest_pass()) {
  defines.insert(defines.end(), {{"LENGTH", 2}, {"T", axis.real_type()}});
  return table().choose(queue.device(), {axis.has_doubles()}, defines);
}

/// The length of the convolution, or 0 if it takes more than one pass.
size_t padded_on_chip(const Table::Choice& choice, const FftAxis& axis) {
  return choice.launcher.padding(choice.program, axis);
}

/// The passes of one axis. There are none if it takes a convolution that does not fit the chip.
struct Route {
  std::vector<size_t> lengths;
  std::vector<FftAxis> convolved;  // by the first passes
  size_t joined = 1;               // the points of the transforms that the input already holds
};

/// The factors that have no butterfly are convolutions: one with all the others if that fits the chip, or
/// else as few as fit.
Route route_of(const Table::Choice& choice, const FftAxis& axis) {
  const auto& [row, launcher] = choice;
  const size_t rough = rough_part(axis.length, launcher.largest_prime);
  if (rough == 1) return {launcher.pass_lengths(row, axis), {}};
  if (padded_on_chip(choice, axis) > 0) return {{axis.length}, {axis}};

  const auto lines_of = [&](size_t length) {
    return FftAxis{axis.in, axis.out, length, axis.length / length * axis.inner};
  };
  Route route;
  for (size_t rest = rough, factor = largest_convolved; rest > 1;) {
    while (factor > 1 && (rest % factor != 0 || padded_on_chip(choice, lines_of(factor)) == 0)) --factor;
    if (factor == 1) return {};
    route.lengths.push_back(factor), route.convolved.push_back(lines_of(factor));
    rest /= factor;
  }
  for (const size_t length : even_factors(axis.length / rough, row["LONGEST_STRIDED"]))
    route.lengths.push_back(length);
  return route;
}

/// Only the last pass can work in place. The others go to and fro between a home and the scratch, which later
/// axes may use again.
void add_steps(const Queue& queue, const FftAxis& axis, const Route& route, std::vector<FftStep>& steps) {
  Workspace workspace(queue);
  const auto take = [&] { return workspace.take(axis.complex_type(), axis.points()); };
  const size_t passes = route.lengths.size();
  const RawBuffer home = axis.to.form == FftEnd::plain || passes == 1 ? axis.out : take();
  const RawBuffer scratch = passes > (axis.in.overlaps(home) ? 1 : 2) ? take() : home;

  FftAxis part = axis;
  for (size_t pass = 0, span = route.joined; pass < passes; ++pass) {
    const size_t length = route.lengths[pass];
    const bool last = pass == passes - 1;
    if (pass < route.convolved.size())
      std::tie(part.filter, part.filter_spectrum) = chirp_filters(queue, route.convolved[pass]);
    part.out = last ? axis.out : part.in.overlaps(home) ? scratch : home;
    part.to = last ? axis.to : FftEnd{};
    steps.push_back({part, {part, length, span}});
    part.in = part.out, part.from = {}, part.filter = part.filter_spectrum = axis.filter;
    span *= length;
  }
}

/// For an axis without a route. A CPU convolves the lines of a rough factor apart, if they fit its cache and
/// the whole does not. That stands in for the first pass.
std::optional<Event> convolve_off_chip(const Queue& queue, const Table::Choice& choice, FftAxis axis) {
  constexpr size_t cached_bytes = 512 << 10;
  const size_t rough = rough_part(axis.length, choice.launcher.largest_prime), rest = axis.length / rough;
  const size_t point_bytes = axis.inner * axis.complex_type().size;
  if (queue.device().traits().target != Target::cpu || !axis.has_plain_ends() ||
      rough > cached_bytes / point_bytes || axis.length < 2 * cached_bytes / point_bytes)
    return transform_by_chirp(queue, axis);

  Workspace workspace(queue);
  const RawView apart(axis.in, Layout({axis.arrays(), rough, rest, axis.inner}));
  axis.in = workspace.take(axis.complex_type(), axis.points());
  copy(queue, apart.permuted({0, 2, 1, 3}), axis.in);
  transform_axis(queue, {axis.in, axis.in, rough, axis.inner, axis.inverse});
  std::vector<FftStep> steps;
  add_steps(queue, axis, {even_factors(rest, choice.program["LONGEST_STRIDED"]), {}, rough}, steps);
  return choice.launcher.run(queue, choice.program, steps);
}

std::optional<Event> run_passes(const Queue& queue, const std::vector<FftAxis>& axes) {
  const Table::Choice choice = choose_row(queue, axes[0]);
  const Workspace outermost(queue);
  std::vector<FftStep> steps;
  for (const FftAxis& axis : axes) {
    const Route route = route_of(choice, axis);
    if (!choice.launcher.takes(axis, route.lengths.size() == 1)) return std::nullopt;
    if (route.lengths.empty())
      return axes.size() == 1 ? convolve_off_chip(queue, choice, axis) : std::nullopt;
    add_steps(queue, axis, route, steps);
  }
  return choice.launcher.run(queue, choice.program, steps);
}

}  // namespace

const TunedProgram& compile_like(const Queue& queue, const TunedProgram& row, const FftAxis& axis,
                                 const Defines& defines) {
  const TunedProgram& program = choose_row(queue, axis, defines).program;
  if (program.file() == row.file()) return program;
  throw LaunchRefused(concat("fft: the driver refuses ", row.file(), " for the length ", axis.length, "."),
                      CL_OUT_OF_RESOURCES, row.program().get());
}

std::optional<Event> transform_axis(const Queue& queue, const FftAxis& axis) {
  return with_fallback(queue, [&] { return run_passes(queue, {axis}); });
}

std::optional<Event> transform_together(const Queue& queue, const std::vector<FftAxis>& axes) {
  if (axes.empty() || !choose_row(queue, axes[0]).launcher.joins_axes(queue.device(), axes[0]))
    return std::nullopt;
  return with_fallback(queue, [&] { return run_passes(queue, axes); });
}

size_t padded_length(const Queue& queue, const FftAxis& axis) {
  const size_t on_chip = padded_on_chip(choose_row(queue, axis), axis);
  return on_chip > 0 ? on_chip : to_smooth_length(axis);
}

}  // namespace clkit::detail
