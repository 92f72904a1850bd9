// Each work-item writes what the calls give it, in the order of collectives.cpp.
// Example defines: T=float BACK_END=CLKIT_LOCAL_MEMORY
// Example defines: CLKIT_NVIDIA_SM=90 T=char BACK_END=CLKIT_PTX

#undef CLKIT_SUB_GROUPS
#define CLKIT_SUB_GROUPS BACK_END
#include <clkit/cl/collectives.h>

// x -> scale * x + shift, composed: associative, but not commutative.
typedef struct {
  uint scale, shift;
} Line;
CLKIT_DEFINE_TYPE(Line)
CLKIT_DEFINE_OPERATOR(composition, Line, ((Line){a.scale * b.scale, a.shift* b.scale + b.shift}),
                      ((Line){1, 0}))

#define OWN_NUMBER (get_group_id(0) * clkit_group_size() + clkit_local_id())

kernel void in_groups(global const T* in, global T* out, global ulong* numbers) {
  CLKIT_GROUP_SCRATCH(scratch);
  const T value = in[OWN_NUMBER];
  out += 5 * OWN_NUMBER;
  numbers += 2 * OWN_NUMBER;
  out[0] = clkit_group_sum(value, scratch);
  out[1] = clkit_group_prefix_sum(value, scratch);
  out[2] = clkit_group_min(value, scratch);
  out[3] = clkit_group_prefix_max(value, scratch);
  out[4] = clkit_group_broadcast(value, clkit_group_size() / 2, scratch);
  numbers[0] = clkit_group_argmin(value, clkit_local_id(), scratch);
  numbers[1] = clkit_group_argmax(value, clkit_local_id(), scratch);
}

kernel void in_teams(global const uint* in, global uint* out, uint team) {
  CLKIT_GROUP_SCRATCH(scratch);
  const uint value = in[OWN_NUMBER];
  out += 2 * OWN_NUMBER;
  Line total;
  out[0] = clkit_team_scan_composition((Line){value | 1, value}, &total, team, scratch).shift;
  out[1] = total.shift;
}

kernel void in_sub_groups(global const T* in, global T* out, global ulong* numbers) {
  CLKIT_GROUP_SCRATCH(scratch);
  const T value = in[OWN_NUMBER];
  out += 6 * OWN_NUMBER;
  numbers += 6 * OWN_NUMBER;
  out[0] = clkit_sub_group_sum(value, scratch);
  out[1] = clkit_sub_group_prefix_sum(value, scratch);
  out[2] = clkit_sub_group_shuffle(value, clkit_sub_group_size() - 1 - clkit_sub_group_lane(), scratch);
  out[3] = clkit_sub_group_shuffle_up(value, 3, scratch);
  out[4] = clkit_sub_group_shuffle_down(value, 2, scratch);
  out[5] = clkit_sub_group_shuffle_xor(value, 5, scratch);
  numbers[0] = clkit_sub_group_lane();
  numbers[1] = clkit_sub_group_size();
  numbers[2] = clkit_sub_group_id();
  numbers[3] = clkit_sub_group_ballot(value > 0, scratch);
  numbers[4] = clkit_sub_group_any(value > 2, scratch);
  numbers[5] = clkit_sub_group_all(value < 3, scratch);
}
