// How algorithms that work along lines share them out. A row gives each work-item BYTES bytes at a time.
#pragma once

#include <clkit/array/formula.hpp>
#include <clkit/runtime/workspace.hpp>

namespace clkit::detail {

/// Jobs that are each a tile of one line, for a team that is as large as that takes. The lines run `along`,
/// and there is one for each place on the `others`. A tile gives each work-item up to `most_rounds` times
/// its BYTES, or a whole line if that is more than 1 and the lines are enough to fill the device.
Grid tiles_for_teams(const TunedProgram& program, const Formula& formula, const Axis& along,
                     std::vector<Axis> others, size_t most_rounds);

/// Whether a work-item should take neighbouring lines as the lanes of its vectors: if they lie side by side
/// in memory, or on a CPU if they are shorter than a vector. The `others` are simplified.
bool suits_bands(const TunedProgram& program, const Formula& formula, const Axis& along,
                 const std::vector<Axis>& others);

/// Makes each job a band: up to the row's BAND vectors of lines that are neighbours along the first axis.
/// Returns that number of lines.
size_t join_into_bands(const TunedProgram& program, const Formula& formula, Grid& grid);

/// Scratch memory with an element for each job, where `slot` will point. Its axes are the grid's, reversed.
RawView totals_of_jobs(Workspace& workspace, ElementType type, Grid& grid, Slot slot);

/// How many tiles of a whole group a dense line makes: at least 1.
size_t count_tiles(const TunedProgram& program, size_t length, size_t element_bytes);

/// The memory that <clkit/cl/nvidia/lookback.h> needs with CLKIT_REUSED_STATES, where groups may wait.
/// Elsewhere, that of scan/look_back.h.
Buffer<uint64_t> lookback_states(const Queue& queue, Workspace& workspace, size_t tiles);
/// Whether a device should use scan/look_back.h. A Mali has no local memory to hold a tile in.
bool suits_any_lookback(const Traits& traits);

}  // namespace clkit::detail
