// What a pass of fft_local.cl is compiled for, and how that shares its points among a group's work-items.
// A Plan is always a constant, so every loop over it unrolls and every choice is made by the compiler.
#pragma once

typedef struct {
  int number;                   // among the passes of its launch
  int length;                   // of a line, with its padding if it is chirped
  int first_radix, last_radix;  // STAGES has them all
  int items, lines;             // work-items for each line, and lines for each group
  int pitch;                    // from line to line in local memory
  int strided_in, strided_out;  // whether lines lie side by side
  int twisted;                  // whether there were passes before it along the axis
  int chirped;                  // whether it is all of Bluestein's algorithm
  int reads, writes;            // the forms of its ends
  int chirps_in, filters_out;   // whether they have factors
} Plan;

// Which line of its group a work-item serves, and as which of that line's items.
typedef struct {
  uint line, item;
} Role;

// The group is as large as the largest pass needs. Those who are left over shadow the last work-item, but
// write no results.
CLKIT_INLINE bool is_spare(Plan plan) {
  return plan.items * plan.lines < GROUP_SIZE && get_local_id(0) >= (uint)(plan.items * plan.lines);
}

// Neighbouring work-items take neighbouring addresses.
CLKIT_INLINE Role role_for(Plan plan, bool strided) {
  const uint id = is_spare(plan) ? (uint)(plan.items * plan.lines - 1) : (uint)get_local_id(0);
  Role role;
  role.line = strided ? id % plan.lines : id / plan.items;
  role.item = strided ? id / plan.lines : id % plan.items;
  return role;
}

// A stage has length / radix butterflies, which a line's work-items take in rounds.
CLKIT_INLINE int rounds_of(Plan plan, int radix) {
  return (plan.length / radix + plan.items - 1) / plan.items;
}

#define FOR_HELD(i, radix) CLKIT_UNROLL for (int i = 0; i < rounds_of(plan, radix) * (radix); ++i)

// Whether a work-item has a point i in such a stage: the last round may not be full.
CLKIT_INLINE bool holds(Plan plan, Role role, int i, int radix) {
  const uint butterflies = plan.length / radix;
  return butterflies % plan.items == 0 || role.item + i / radix * plan.items < butterflies;
}

// Before the first stage and after the last, point i is this far along the line from role.item.
CLKIT_INLINE int offset_of(Plan plan, int i, int radix) {
  return i / radix * plan.items + i % radix * (plan.length / radix);
}
