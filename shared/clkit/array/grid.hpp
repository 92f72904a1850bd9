// How a launch finds its way through arrays of any layout. grid.h is the kernels' side.
#pragma once

#include <clkit/base/shape.hpp>

#include <array>
#include <cstdint>

namespace clkit::detail {

/// With more, a Grid would outgrow the 1024 bytes of arguments that every device takes.
constexpr size_t most_arrays = 8, most_axes = 5;

/// What a Place holds: an offset in the output; the element's index in C order; its column and row, if the
/// kernel has those; and an offset in each input.
enum Slot : size_t { output_slot, index_slot, column_slot, row_slot, first_array_slot };
using Place = std::array<size_t, first_array_slot + most_arrays>;

struct Axis {
  size_t length = 1;
  Place step{};

  /// The axis whose elements are runs of this one's. `slot` counts this one's elements.
  Axis in_runs(size_t run, Slot slot) const;
};

/// Sorts axes by their steps in one slot, least first, and joins those that follow on from each other in
/// every slot. Those of length 1 go.
std::vector<Axis> simplified(std::vector<Axis> axes, size_t lead_slot);

/// The work of a launch, as jobs: one for each combination of places along `axes`, the first fastest.
/// A job is up to `span` elements along `column`, and as many along `row` if it is a square.
struct Grid {
  Place start{};
  std::vector<Axis> axes;
  Axis column, row;
  size_t span = 1;
  size_t team = 1, jobs_each = 1;  // a team of work-items does this many jobs together
  bool streams = false;            // a CPU should write past its caches, and so not read the old contents

  size_t jobs() const;
  size_t work_items() const { return divide_up(jobs(), jobs_each) * team; }

  /// Grids of no more axes and jobs than a kernel takes, which together do the same.
  std::vector<Grid> launches() const;
  bool is_one_launch() const;
  /// The struct Grid of grid.h, whose Places may hold only 32 bits in each slot.
  std::vector<uint32_t> for_kernel(size_t arrays, bool narrow_places) const;
};

}  // namespace clkit::detail
