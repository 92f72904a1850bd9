// The formula gives each job's index. OUTPUT is the job's place in the plain array, and ROW that in the
// indexed one, but for the index.
// Interface: 1
// Example defines: ELEMENT_TYPE=uint4 ADDS=0 GROUP=256 RUN=1 OWNERS=0
// Example defines: ELEMENT_TYPE=float ADDS=1 GROUP=256 RUN=1 OWNERS=0
// Example defines: ELEMENT_TYPE=float ADDS=1 GROUP=256 RUN=8 OWNERS=0 SUMS=16384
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

#if SUMS

/// Many additions to few elements would queue up. So each group adds to zeros of its own, and at last adds
/// those to the `count` dense elements from `first`. A job is RUN elements along the outermost axis.
kernel CLKIT_GROUP(GROUP, 1) void scatter_add(INPUT_PARAMETERS Grid grid, global Element* plain,
                                              global Element* indexed, ulong length, ulong stride,
                                              global uint* strays, ulong strays_offset, ulong first,
                                              uint count) {
  local Element sums[SUMS / sizeof(Element)];
  const Inputs inputs = INPUTS;
  for (uint i = get_local_id(0); i < count; i += GROUP) sums[i] = -(Element)0;  // even -0 stays as it is
  barrier(CLK_LOCAL_MEM_FENCE);

  bool met_stray = false;
  for (uint job = get_global_id(0); job < grid.jobs; job += get_global_size(0)) {
    const Place start = locate(&grid, job);
    const uint elements = columns_at(&grid, start);
    Element values[RUN];
    ulong indices[RUN];
    CLKIT_UNROLL for (uint i = 0; i < RUN; ++i) {
      const Place place = advanced(start, grid.column_step, min(i, elements - 1));
      values[i] = plain[place.of[OUTPUT]], indices[i] = result_at(&inputs, place);
    }
    CLKIT_UNROLL for (uint i = 0; i < RUN; ++i) {
      const uint row = advanced(start, grid.column_step, i).of[ROW] - first;
      met_stray |= indices[i] >= length;
      if (indices[i] < length && i < elements)
        clkit_atomic_add(sums + (row + (uint)indices[i] * (uint)stride), values[i]);
    }
  }
  if (met_stray) atomic_or(strays + strays_offset, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < count; i += GROUP) clkit_atomic_add(indexed + first + i, sums[i]);
}

#elif ADDS
DEFINE_KERNEL(scatter_add, false)
#else
DEFINE_KERNEL(gather, true)
DEFINE_KERNEL(scatter, false)
#endif
