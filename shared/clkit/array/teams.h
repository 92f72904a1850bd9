// The kernels' side of teams.hpp. Where the row has TEAMS=0, every team is one work-item, and the kernel
// has no barrier and no local memory.
#pragma once

#include <clkit/array/formula.h>
#include <clkit/array/operator.h>

#define ITEMS (BYTES / CLKIT_VALUE_BYTES)

/// A team has one job, which may be past the last, since it must still meet the others at barriers.
#define FOR_OWN_JOBS(job, grid)                                                       \
  for (uint done = 0, job = TEAMS ? (uint)get_global_id(0) >> popcount(grid.team - 1) \
                                  : (uint)get_global_id(0) * grid.jobs_each;          \
       TEAMS ? done == 0 : done < grid.jobs_each && job < grid.jobs; ++done, ++job)

/// How many lines the band at this place has.
CLKIT_INLINE uint lines_at(const Grid* grid, Place place, uint width) {
  return min(grid->rows - place.of[ROW], (ulong)width);
}

/// Whether every vector of a band can be loaded as QUICK.
CLKIT_INLINE bool is_quick_band(const Inputs* inputs, const Grid* grid, Place place) {
  return access_at(inputs, place, grid->row_step) == QUICK &&
         access_at(inputs, advanced(place, grid->column_step, 1), grid->row_step) == QUICK;
}

CLKIT_INLINE uint team_size(const Grid* grid) { return TEAMS ? grid->team : 1; }
CLKIT_INLINE uint team_rank(const Grid* grid) { return (uint)get_local_id(0) & (team_size(grid) - 1); }
