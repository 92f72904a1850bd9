// From the number of a job to its place in each array. grid.hpp describes the fields.
#pragma once

#define MOST_AXES 5

enum { OUTPUT, INDEX, COLUMN, ROW, FIRST_ARRAY, SLOTS = FIRST_ARRAY + ARRAY_COUNT + POSITIONS };

#if NARROW_PLACES
typedef uint Offset;
#else
typedef ulong Offset;
#endif

typedef struct {
  Offset of[SLOTS];
} Place;

typedef struct {
  uint length, multiplier, shift, unused;
  Place step;
} Axis;

typedef struct {
  ulong columns, rows;
  uint rank, jobs, span, team, jobs_each, streams;
  Place start, column_step, row_step;
  Axis axes[MOST_AXES];
} Grid;

CLKIT_INLINE Place advanced(Place place, Place step, Offset count) {
#pragma unroll
  for (uint slot = 0; slot < SLOTS; ++slot) place.of[slot] += count * step.of[slot];
  return place;
}

/// Reads the number as digits, one for each axis.
CLKIT_INLINE Place locate(const Grid* grid, uint job) {
  Place place = grid->start;
#pragma unroll
  for (uint number = 0; number < MOST_AXES; ++number) {
    if (number >= grid->rank) continue;
    const Axis axis = grid->axes[number];
    // GPUs cannot divide, and PoCL's mul_hi takes four products.
    const uint high = CLKIT_CPU ? (ulong)job * axis.multiplier >> 32 : mul_hi(job, axis.multiplier);
    const uint rest = (high + job) >> axis.shift;
    place = advanced(place, axis.step, job - rest * axis.length);
    job = rest;
  }
  return place;
}

/// The jobs of a work-item that has no team.
#define FOR_JOBS(job, grid)                                                                            \
  for (uint job = (uint)get_global_id(0) * grid.jobs_each, end = min(job + grid.jobs_each, grid.jobs); \
       job < end; ++job)

/// How many columns, and rows, the job at this place has.
CLKIT_INLINE uint columns_at(const Grid* grid, Place place) {
  return min(sub_sat(grid->columns, (ulong)place.of[COLUMN]), (ulong)grid->span);
}

CLKIT_INLINE uint rows_at(const Grid* grid, Place place) {
  return min(grid->rows - place.of[ROW], (ulong)grid->span);
}
