// Reduce and scan among work-items, for an operator of your own. collectives.h has sum, min and max.
//
//     CLKIT_DEFINE_OPERATOR(product, float, a * b, 1.0f)
//
// The expression must be associative; `a` always comes from before `b`. That line defines:
//
//     T clkit_group_product(value, scratch)                 of all work-items; each gets the same bits
//     T clkit_group_prefix_product(value, scratch)          of those before this one
//     T clkit_group_scan_product(value, &total, scratch)    both at once
//
// and the same three for sub-groups, as clkit_sub_group_product(value, scratch), and for teams, as
// clkit_team_product(value, team, scratch). A team is a run of `team` work-items, a power of two, so that
// one group can serve several short rows. Every work-item of the group must make the call.
#pragma once

#include <clkit/cl/sub_group.h>

#define CLKIT_WHOLE_GROUP (1u << 30)

// These take the name behind an underscore, since some drivers make macros of `min` and its like.

// Scans the slots from `first` up to `end`, for the one called `own`. The loop cannot be skipped, since
// PoCL may fail on such a branch next to a barrier.
#define CLKIT_DEFINE_SLOT_SCAN(suffix, T, identity)                                                         \
  CLKIT_GENERIC T clkit_scan_slots##suffix(T* total, uint first, uint own, uint end, local uint* scratch) { \
    T before = identity, all = identity, value;                                                             \
    clkit_group_barrier();                                                                                  \
    uint slot = first;                                                                                      \
    do {                                                                                                    \
      if (slot == own) before = all;                                                                        \
      clkit_read_slot(&value, slot, scratch);                                                               \
      all = clkit_apply##suffix(all, value);                                                                \
    } while (++slot < end);                                                                                 \
    clkit_group_barrier();                                                                                  \
    *total = all;                                                                                           \
    return before;                                                                                          \
  }

// Scans each run of `lanes` work-items within a sub-group.
#if CLKIT_SUB_GROUPS == CLKIT_LOCAL_MEMORY
#define CLKIT_DEFINE_LANE_SCAN(suffix, T, identity)                                                      \
  CLKIT_GENERIC T clkit_scan_lanes##suffix(T value, T* total, uint lanes, local uint* scratch) {         \
    const uint own = clkit_local_id(), first = own & -lanes;                                             \
    clkit_write_slot(value, own, scratch);                                                               \
    return clkit_scan_slots##suffix(total, first, own, min(first + lanes, clkit_group_size()), scratch); \
  }
// Whatever the team, since CPU drivers compile barriers badly under a condition.
#define CLKIT_FITS_SUB_GROUP(team) (CLKIT_MOST_ITEMS <= CLKIT_WIDEST_SUB_GROUP)
#else
#define CLKIT_DEFINE_LANE_SCAN(suffix, T, identity)                                                   \
  CLKIT_GENERIC T clkit_scan_lanes##suffix(T value, T* total, uint lanes, local uint* scratch) {      \
    const uint lane = clkit_sub_group_lane(), first = lane & -lanes;                                  \
    CLKIT_UNROLL for (uint distance = 1; distance < CLKIT_WIDEST_SUB_GROUP; distance *= 2) {          \
      if (distance >= lanes) continue;                                                                \
      const T earlier = clkit_sub_group_shuffle_up(value, distance, scratch);                         \
      if (lane - first >= distance) value = clkit_apply##suffix(earlier, value);                      \
    }                                                                                                 \
    *total = clkit_sub_group_shuffle(value, min(first + lanes, clkit_sub_group_size()) - 1, scratch); \
    const T before = clkit_sub_group_shuffle_up(value, 1, scratch), none = identity;                  \
    return lane == first ? none : before;                                                             \
  }
#define CLKIT_FITS_SUB_GROUP(team) (min(team, (uint)CLKIT_MOST_ITEMS) <= clkit_sub_group_width())
#endif

// The three calls for sub-groups or for groups, which are both teams.
#define CLKIT_DEFINE_SCOPE(scope, team, suffix, T)                                       \
  CLKIT_GENERIC T clkit_##scope##_scan##suffix(T value, T* total, local uint* scratch) { \
    return clkit_team_scan##suffix(value, total, team, scratch);                         \
  }                                                                                      \
  CLKIT_GENERIC T clkit_##scope##_prefix##suffix(T value, local uint* scratch) {         \
    return clkit_team_prefix##suffix(value, team, scratch);                              \
  }                                                                                      \
  CLKIT_GENERIC T clkit_##scope##suffix(T value, local uint* scratch) {                  \
    return clkit_team##suffix(value, team, scratch);                                     \
  }

/// T is a number type, or one that CLKIT_DEFINE_TYPE has named. One name may serve several types.
#define CLKIT_DEFINE_OPERATOR(name, T, expression, identity)                                  \
  CLKIT_GENERIC T clkit_apply_##name(T a, T b) { return expression; }                         \
  CLKIT_DEFINE_SLOT_SCAN(_##name, T, (identity))                                              \
  CLKIT_DEFINE_LANE_SCAN(_##name, T, (identity))                                              \
  CLKIT_GENERIC T clkit_team_scan_##name(T value, T* total, uint team, local uint* scratch) { \
    const uint width = clkit_sub_group_width(), span = max(team / width, 1u);                 \
    const T in_sub_group = clkit_scan_lanes_##name(value, total, min(team, width), scratch);  \
    if (CLKIT_FITS_SUB_GROUP(team)) return in_sub_group;                                      \
                                                                                              \
    const uint own = clkit_sub_group_id(), first = own & -span;                               \
    const uint end = min(first + span, clkit_sub_group_count());                              \
    if (clkit_sub_group_lane() == 0) clkit_write_slot(*total, own, scratch);                  \
    const T before = clkit_scan_slots_##name(&value, first, own, end, scratch);               \
    if (team > width) *total = value;                                                         \
    return clkit_apply_##name(before, in_sub_group);                                          \
  }                                                                                           \
  CLKIT_GENERIC T clkit_team_prefix_##name(T value, uint team, local uint* scratch) {         \
    return clkit_team_scan_##name(value, &value, team, scratch);                              \
  }                                                                                           \
  CLKIT_GENERIC T clkit_team_##name(T value, uint team, local uint* scratch) {                \
    clkit_team_scan_##name(value, &value, team, scratch);                                     \
    return value;                                                                             \
  }                                                                                           \
  CLKIT_DEFINE_SCOPE(sub_group, clkit_sub_group_width(), _##name, T)                          \
  CLKIT_DEFINE_SCOPE(group, CLKIT_WHOLE_GROUP, _##name, T)
