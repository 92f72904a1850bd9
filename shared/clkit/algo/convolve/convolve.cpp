#include <clkit/algo/convolve/convolve.hpp>

#include <clkit/array/call_key.hpp>
#include <clkit/array/checks.hpp>
#include <clkit/array/short_launches.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/tuning/kernel_table.hpp>

#include <algorithm>

namespace clkit {
namespace detail {
namespace {

// Kernels that count in an int may add two such numbers.
constexpr size_t int_friendly = 1 << 30;
// A strip's sums must fit in registers, and its rows in local memory.
constexpr size_t most_strip_taps = 41, most_strip_reach = 200;

/// As in convolve_geometry.h.
struct alignas(8) Geometry {
  struct Pictures {
    Pictures(const RawView& view)
        : offset(view.buffer.offset()),
          picture_step(view.layout.strides[0]),
          row_step(view.layout.strides[1]) {}
    uint64_t offset, picture_step, row_step;
  } in, out;
  uint64_t row_taps_offset, column_taps_offset;
  uint64_t rows, width, channels, row_tap_count, column_tap_count;
};

struct Job {
  RawView in, out;  // pictures x rows x width, where a row's floats are next to each other
  RawBuffer row_taps, column_taps;
  size_t channels;
  size_t pictures = out.shape()[0], rows = out.shape()[1], width = out.shape()[2];
  bool fits_cache = true;  // until a CPU's row says otherwise

  size_t row_reach() const { return row_taps.size() * channels; }
  size_t widest_vector() const { return width >= 16 ? 16 : width >= 4 ? 4 : width >= 2 ? 2 : 1; }
  Geometry geometry() const {
    return {in,    out,      row_taps.offset(), column_taps.offset(), rows,
            width, channels, row_taps.size(),   column_taps.size()};
  }

  template <class... More>
  Event in_one_pass(const Queue& queue, const TunedProgram& program, const Range& range, More... more) const {
    return queue.run(program.kernel("convolve"), range, in.buffer.whole(), out.buffer.whole(),
                     row_taps.whole(), column_taps.whole(), geometry(), more...);
  }
};

Event run(const Queue& queue, const Job& job);

Event in_strips(const Queue& queue, const TunedProgram& program, const Job& job) {
  // Tall strips spend least on the rows that they share, so there are just enough to fill the device.
  const size_t across = divide_up(job.width, 4 * program.group());
  const size_t wanted = program["GROUPS_PER_UNIT"] * queue.device().info().compute_units;
  const size_t down = std::max<size_t>(wanted / across / job.pictures, 1);
  const size_t height = std::clamp<size_t>(divide_up(job.rows, down), 8, 1024);
  return job.in_one_pass(queue, program,
                         in_groups(program, across, divide_up(job.rows, height), job.pictures), height);
}

Event in_tiles(const Queue& queue, const TunedProgram& program, const Job& job) {
  if (job.row_reach() > program["REACH"]) {
    Job too_long = job;
    too_long.fits_cache = false;
    return run(queue, too_long);
  }
  return job.in_one_pass(queue, program,
                         in_groups(program, divide_up(job.rows, program["ROWS"]),
                                   divide_up(job.width, program["PIECE"]), job.pictures));
}

Event in_two_passes(const Queue& queue, const TunedProgram& program, const Job& job) {
  // The first pass's results are kept for only a band at a time: some rows of a picture, or some pictures.
  // Long filters come here on NVIDIA too, and would need ten times the launches for pictures of usual sizes.
  const bool is_long = job.column_taps.size() > most_strip_taps || job.row_reach() > most_strip_reach;
  const size_t least_floats = is_long && queue.device().traits().large ? 1 << 22 : 1 << 16;
  const size_t room = std::clamp<size_t>(
      std::max<size_t>(job.out.size() / 10, least_floats) / job.width, 1,
      jobs_in_a_launch(queue.device(), uint64_t{job.width} * (job.row_taps.size() + job.column_taps.size())));
  const size_t band_rows = std::min(room, job.rows), band_pictures = std::min(room / band_rows, job.pictures);
  Workspace workspace(queue);
  const Buffer<float> band = workspace.take<float>(band_pictures * band_rows * job.width);
  const size_t vectors = divide_up(job.width, std::min(job.widest_vector(), program["WIDTH"]));

  return in_parts(queue, job.pictures, band_pictures, [&](size_t first, size_t count) {
    Geometry geometry = job.geometry();
    for (auto* array : {&geometry.in, &geometry.out}) array->offset += first * array->picture_step;
    return in_parts(queue, job.rows, band_rows, [&](size_t top, size_t height) {
      queue.run(program.kernel("filter_columns"),
                cover(vectors, divide_up(height, program["ROWS"]), count).groups(program.group()),
                job.in.buffer.whole(), band, job.column_taps.whole(), geometry, top, height);
      return queue.run(program.kernel("filter_rows"),
                       cover(vectors, divide_up(height, program["ROWS"]), count).groups(program.group()),
                       band, job.out.buffer.whole(), job.row_taps.whole(), geometry, top, height);
    });
  });
}

bool fits_strips(const Device& device, const Job& job) {
  return device.traits().nvidia_sm > 0 && job.column_taps.size() <= most_strip_taps &&
         job.row_reach() <= most_strip_reach && job.width < int_friendly;
}

using Table = KernelTable<Job>;

// One pass limits the taps. Two passes take any.
const Table::File strips{"convolve_nvidia.cl", in_strips}, tiles{"convolve_cpu.cl", in_tiles},
    passes{"convolve_passes.cl", in_two_passes};
const Table::Sizes cached{[](const Device&, const Job& job) { return job.fits_cache; }, "convolve-cpu"};
const Table table{"convolve-passes",
                  "clkit/algo/convolve/",
                  {{"nvidia", strips, "GROUP=64 BATCH=4 GROUPS_PER_UNIT=6", {fits_strips, "convolve-nvidia"}},
                   {"avx512", tiles, "WIDTH=16 ROWS=12 PIECE=1024 REACH=1536", cached},
                   {"avx2", tiles, "WIDTH=8 ROWS=4 PIECE=2048 REACH=1536", cached},
                   {"cpu", tiles, "WIDTH=4 ROWS=4 PIECE=2048 REACH=1536", cached},
                   {"avx512", passes, "GROUP=16 WIDTH=16 ROWS=4"},
                   {"cpu", passes, "GROUP=16 WIDTH=8 ROWS=4"},
                   {"mali", passes, "GROUP=64 WIDTH=4 ROWS=1", {nullptr, "convolve-mali"}},
                   {"portable", passes, "GROUP=128 WIDTH=1 ROWS=4"}}};

Event run(const Queue& queue, const Job& job) {
  const size_t largest =
      std::max({job.in.layout.extent(), job.out.layout.extent(), job.row_reach(), job.column_taps.size()});
  Defines defines{{"SMALL", largest < int_friendly}, {"WIDEST", job.widest_vector()}};
  if (fits_strips(queue.device(), job)) {
    const Geometry::Pictures out = job.out;
    defines.insert(defines.end(),
                   {{"ROW_TAPS", job.row_taps.size()},
                    {"COLUMN_TAPS", job.column_taps.size()},
                    {"CHANNELS", job.channels},
                    {"ALIGNED", (out.offset | out.picture_step | out.row_step | job.width) % 4 == 0}});
  }
  return table.run(queue, job, defines);
}

Event convolve_views(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out,
                     const RawView& row_taps, const RawView& column_taps) {
  Checks checks(queue.device(), "convolve_separable");
  checks.require_type("in", in, {element_type<float>});
  checks.require_type("out", out, {element_type<float>});
  const Shape& shape = out.rank() > 1 ? out.shape() : in.shape();
  const std::vector<size_t> chosen = checks.axes_of(shape, axes);
  if (chosen.size() != 2) checks.refuse(concat("it works along two axes, not ", chosen.size()));
  const RawView source = checks.reads("in", in, shape, std::min(chosen[0], chosen[1]));
  for (const auto& [name, taps] : {std::pair("row_taps", &row_taps), {"column_taps", &column_taps}}) {
    checks.require_type(name, checks.reads(name, *taps), {element_type<float>});
    if (taps->rank() != 1)
      checks.refuse(concat(name, " has the shape ", describe(taps->shape()), ", but needs one axis"));
    if (taps->size() == 0) checks.refuse("a filter has no taps. A single tap of 1 leaves an axis as it is.");
  }
  const RawView target = checks.writes("out", out, shape);
  if (target.size() == 0) return {};

  // The kernels' rows run along the axis that is the inner one in `out`. Axes inside that are channels.
  std::vector<size_t> order = memory_order(target.layout);
  auto y = std::find(order.begin(), order.end(), chosen[0]),
       x = std::find(order.begin(), order.end(), chosen[1]);
  const bool turned = x < y;
  if (turned) std::swap(x, y);
  std::rotate(y, y + 1, x);
  size_t channels = 1;
  for (auto axis = x + 1; axis != order.end(); ++axis) channels *= shape[*axis];
  const size_t rows = shape[x[-1]], width = shape[*x] * channels;
  const Shape pictures{target.size() / rows / width, rows, width};

  Staging staging(queue);
  const auto as_pictures = [&](const RawView& view, auto stand_in) {
    const bool suits = view.layout.can_reshape(pictures) && view.layout.reshaped(pictures).strides[2] == 1;
    return (suits ? view : RawView((staging.*stand_in)(view))).reshaped(pictures);
  };
  return staging.finish(run(queue, {as_pictures(source.permuted(order), &Staging::input),
                                    as_pictures(target.permuted(order), &Staging::output),
                                    staging.input(turned ? column_taps : row_taps),
                                    staging.input(turned ? row_taps : column_taps), channels}));
}

}  // namespace
}  // namespace detail

Event convolve_separable(const Queue& queue, const RawView& in, const Axes& axes, const RawView& out,
                         const RawView& row_taps, const RawView& column_taps) {
  return detail::repeatable(detail::convolve_views, queue, in, axes, out, row_taps, column_taps);
}

Event convolve_separable(const Queue& queue, size_t rows, size_t columns, const Buffer<float>& in,
                         const Buffer<float>& out, const Buffer<float>& row_taps,
                         const Buffer<float>& column_taps, size_t channels) {
  const RawView picture =
      detail::Checks(queue.device(), "convolve_separable").fit("in", in, {rows, columns, channels});
  return convolve_separable(queue, picture, Axes{0, 1}, out, row_taps, column_taps);
}

}  // namespace clkit
