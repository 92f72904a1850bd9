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

CLKIT_INLINE uint team_size(const Grid* grid) { return TEAMS ? grid->team : 1; }
CLKIT_INLINE uint team_rank(const Grid* grid) { return (uint)get_local_id(0) & (team_size(grid) - 1); }
