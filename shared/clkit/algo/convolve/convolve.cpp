#include <clkit/algo/convolve/convolve.hpp>

#include <clkit/algo/arrays.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

#include <algorithm>

namespace clkit {
namespace {

// These two filter both ways in one pass, and so have limits on the taps.
const TuningTable strip_table{"convolve-nvidia",
                              "clkit/algo/convolve/",
                              {{"nvidia", "convolve_nvidia.cl", "GROUP=64 BATCH=4 GROUPS_PER_UNIT=6"}}};
const TuningTable block_table{"convolve-cpu",
                              "clkit/algo/convolve/",
                              {{"avx512", "convolve_cpu.cl", "WIDTH=16 ROWS=12 PIECE=1024 REACH=512"},
                               {"avx2", "convolve_cpu.cl", "WIDTH=8 ROWS=4 PIECE=2048 REACH=512"},
                               {"cpu", "convolve_cpu.cl", "WIDTH=4 ROWS=4 PIECE=2048 REACH=512"}}};
// Two passes take any taps on any device.
const TuningTable passes_table{"convolve-passes",
                               "clkit/algo/convolve/",
                               {{"avx512", "convolve_passes.cl", "GROUP=16 WIDTH=16 ROWS=4"},
                                {"cpu", "convolve_passes.cl", "GROUP=16 WIDTH=8 ROWS=4"},
                                {"portable", "convolve_passes.cl", "GROUP=128 WIDTH=1 ROWS=4"}}};
const TuningTable mali_table{
    "convolve-mali", "clkit/algo/convolve/", {{"mali", "convolve_mali.cl", "GROUP=64 WIDTH=4 ROWS=1"}}};

// A strip's sums must fit in registers, and its rows in local memory.
constexpr size_t most_strip_column_taps = 41, most_strip_row_floats = 200;
// Kernels that count in an int may add two such numbers.
constexpr size_t int_friendly = 1 << 30;

/// As in convolve_geometry.h.
struct alignas(8) Geometry {
  uint64_t in_offset, out_offset, row_taps_offset, column_taps_offset;
  uint64_t rows, width, channels, row_tap_count, column_tap_count;
};

struct Convolution {
  size_t rows, width, channels;
  Buffer<float> in, out, row_taps, column_taps;

  size_t row_reach() const { return row_taps.size() * channels; }

  template <class... More>
  Event run(const Queue& queue, const Kernel& kernel, const Range& range, const More&... more) const {
    const Geometry geometry{in.offset(), out.offset(), row_taps.offset(), column_taps.offset(), rows,
                            width,       channels,     row_taps.size(),   column_taps.size()};
    return queue.run(kernel, range, in.whole(), out.whole(), row_taps.whole(), column_taps.whole(), geometry,
                     more...);
  }
};

Event in_strips(const Queue& queue, const Convolution& c) {
  const TunedProgram& program = tuned_program(queue.device(), strip_table,
                                              {{"ROW_TAPS", c.row_taps.size()},
                                               {"COLUMN_TAPS", c.column_taps.size()},
                                               {"CHANNELS", c.channels},
                                               {"ALIGNED", detail::rows_are_aligned(c.out, c.width, 4)}});
  // Tall strips spend least on the rows that they share, so there are just enough to fill the device.
  const size_t group = program["GROUP"], across = divide_up(c.width, 4 * group);
  const size_t wanted = program["GROUPS_PER_UNIT"] * queue.device().info().compute_units;
  const size_t height = std::clamp<size_t>(divide_up(c.rows, std::max<size_t>(wanted / across, 1)), 8, 1024);
  return c.run(queue, program.kernel("convolve"),
               Range{across * group, divide_up(c.rows, height)}.groups(group), height);
}

Event in_two_passes(const Queue& queue, const Convolution& c, const TuningTable& table = passes_table) {
  const TunedProgram& program = tuned_program(queue.device(), table);
  const size_t group = program["GROUP"], vectors = divide_up(c.width, program["WIDTH"]);

  // The first pass's results are kept for only a band of rows at a time.
  const size_t least_floats = 1 << 16;
  const size_t band_rows = std::clamp<size_t>(std::max(c.in.size() / 10, least_floats) / c.width, 1, c.rows);
  Workspace workspace(queue);
  const Buffer<float> band = workspace.take<float>(band_rows * c.width);

  Event done;
  for (size_t top = 0; top < c.rows; top += band_rows) {
    const size_t height = std::min(band_rows, c.rows - top);
    c.run(queue, program.kernel("filter_columns"),
          cover(vectors, divide_up(height, program["ROWS"])).groups(group), band, top, height);
    done = c.run(queue, program.kernel("filter_rows"), cover(vectors, height).groups(group), band, top);
  }
  return done;
}

Event on_cpu(const Queue& queue, const Convolution& c) {
  const TunedProgram& program = tuned_program(queue.device(), block_table);
  if (c.row_reach() > program["REACH"]) return in_two_passes(queue, c);
  const Range blocks{divide_up(c.rows, program["ROWS"]), divide_up(c.width, program["PIECE"])};
  return c.run(queue, program.kernel("convolve"), blocks.groups(1));
}

}  // namespace

Event convolve_separable(const Queue& queue, size_t rows, size_t columns, const Buffer<float>& in,
                         const Buffer<float>& out, const Buffer<float>& row_taps,
                         const Buffer<float>& column_taps, size_t channels) {
  detail::require_shape("convolve_separable: in", in, {rows, columns, channels});
  detail::require_shape("convolve_separable: out", out, {rows, columns, channels});
  detail::require_apart("convolve_separable: in and out", in, out);
  for (const Buffer<float>& taps : {row_taps, column_taps}) {
    detail::require_apart("convolve_separable: the taps and out", taps, out);
    if (taps.empty()) {
      throw Error("convolve_separable: a filter has no taps. A single tap of 1 leaves an axis as it is.",
                  CL_INVALID_VALUE);
    }
  }
  if (in.empty()) return {};

  const Convolution c{rows, columns * channels, channels, in, out, row_taps, column_taps};
  const Target target = queue.device().traits().target;
  if (target == Target::cpu) return on_cpu(queue, c);
  const bool small = std::max({in.size(), c.row_reach(), column_taps.size()}) < int_friendly;
  if (target == Target::mali && small && c.width >= 4) return in_two_passes(queue, c, mali_table);
  const bool fits_strips = column_taps.size() <= most_strip_column_taps &&
                           c.row_reach() <= most_strip_row_floats && c.width < int_friendly;
  return target == Target::nvidia && fits_strips ? in_strips(queue, c) : in_two_passes(queue, c);
}

}  // namespace clkit
