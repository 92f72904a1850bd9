// Sums, minima and maxima among the work-items of a group, for every number type and at any group size.
//
//     CLKIT_GROUP_SCRATCH(scratch);
//     const float sum = clkit_group_sum(value, scratch);
//     const uint before = clkit_group_prefix_sum(1u, scratch);
//
// operators.h lists the calls of each of `sum`, `min` and `max`, and defines more. sub_group.h has the
// shuffles, the votes and clkit_group_broadcast. Integers wrap around, and a NaN wins.
#pragma once

#include <clkit/cl/operators.h>

#define CLKIT_DEFINE_COLLECTIVES(T, lowest, highest)         \
  CLKIT_DEFINE_OPERATOR(sum, T, a + b, 0)                    \
  CLKIT_DEFINE_OPERATOR(min, T, CLKIT_LESSER(a, b), highest) \
  CLKIT_DEFINE_OPERATOR(max, T, CLKIT_GREATER(a, b), lowest)
CLKIT_FOR_EACH_NUMBER(CLKIT_DEFINE_COLLECTIVES)

/// The `index` that comes with the least or the greatest value; of equals, the lowest:
///
///     ulong clkit_group_argmin(value, index, scratch)
///     ulong clkit_team_argmin(value, index, team, scratch)
#define CLKIT_DEFINE_ARG(name, T)                                                                  \
  CLKIT_GENERIC ulong clkit_team_arg##name(T value, ulong index, uint team, local uint* scratch) { \
    const bool is_best = clkit_team_##name(value, team, scratch) == value || value != value;       \
    return clkit_team_min(is_best ? index : ULONG_MAX, team, scratch);                             \
  }                                                                                                \
  CLKIT_GENERIC ulong clkit_group_arg##name(T value, ulong index, local uint* scratch) {           \
    return clkit_team_arg##name(value, index, CLKIT_WHOLE_GROUP, scratch);                         \
  }
#define CLKIT_DEFINE_ARGS(T, lowest, highest) CLKIT_DEFINE_ARG(min, T) CLKIT_DEFINE_ARG(max, T)
CLKIT_FOR_EACH_NUMBER(CLKIT_DEFINE_ARGS)
