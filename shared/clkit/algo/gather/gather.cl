// The formula gives each job's index. OUTPUT is the job's place in the plain array, and ROW that in the
// indexed one, but for the index.
// Interface: 1
// Example defines: ELEMENT_TYPE=uint4 ADDS=0 GROUP=256 RUN=1 OWNERS=0
// Example defines: ELEMENT_TYPE=float ADDS=1 GROUP=256 RUN=1 OWNERS=0
// Example defines: CLKIT_CPU=1 ELEMENT_TYPE=float ADDS=1 GROUP=1 RUN=16384 OWNERS=1

#include <clkit/array/formula.h>
#include <clkit/cl/atomics.h>

typedef ELEMENT_TYPE Element;

CLKIT_INLINE void put(global Element* to, Element value) {
#if ADDS && !OWNERS
  clkit_atomic_add(to, value);
#else
  *to = ADDS ? *to + value : value;
#endif
}

CLKIT_INLINE void move_row(global Element* restrict to, ulong to_step, global const Element* restrict from,
                           ulong from_step, uint count) {
  if (RUN > 1 && to_step == 1 && from_step == 1) {
    for (uint i = 0; i < count; ++i) put(to + i, from[i]);
  } else {
    for (uint i = 0; i < count; ++i) put(to + i * to_step, from[i * from_step]);
  }
}

CLKIT_INLINE void move_rows(bool gathers, const Inputs* inputs, const Grid* grid, global Element* plain,
                            global Element* indexed, ulong length, ulong stride, global uint* strays) {
  const bool owns = OWNERS && !gathers;
  const ulong owned = owns ? length / grid->team + 1 : length,
              first_owned = owns ? get_global_id(0) * owned : 0;
  const uint first = owns ? 0 : get_global_id(0) * grid->jobs_each;
  const uint end = min(first + (RUN == 1 ? 1 : grid->jobs_each), grid->jobs);
  const Place step = grid->column_step;
  bool met_stray = false;
  for (uint job = first; job < end; ++job) {
    const Place place = locate(grid, job);
    const ulong index = result_at(inputs, place);
    met_stray |= index >= length;
    if (index >= length || index - first_owned >= owned) continue;
    global Element *own = plain + place.of[OUTPUT], *named = indexed + place.of[ROW] + index * stride;
    const uint count = RUN == 1 ? 1 : columns_at(grid, place);
    if (gathers) {
      move_row(own, step.of[OUTPUT], named, step.of[ROW], count);
    } else {
      move_row(named, step.of[ROW], own, step.of[OUTPUT], count);
    }
  }
  if (met_stray) atomic_or(strays, 1);
}

#define DEFINE_KERNEL(name, gathers)                                                            \
  kernel CLKIT_GROUP(GROUP, 1) void name(INPUT_PARAMETERS Grid grid, global Element* plain,     \
                                         global Element* indexed, ulong length, ulong stride,   \
                                         global uint* strays, ulong strays_offset) {            \
    const Inputs inputs = INPUTS;                                                               \
    move_rows(gathers, &inputs, &grid, plain, indexed, length, stride, strays + strays_offset); \
  }

#if ADDS
DEFINE_KERNEL(scatter_add, false)
#else
DEFINE_KERNEL(gather, true)
DEFINE_KERNEL(scatter, false)
#endif
