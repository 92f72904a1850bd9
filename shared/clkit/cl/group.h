// Reduce and scan across a group, with the program's one type and operator: see group_operator.h.
// collectives.h does the same for several.
//
// Every work-item of the group must make the call. `scratch` has an element for each of them, and
// is free again on return.

#include <clkit/cl/warp_scan.h>

#ifndef CLKIT_GROUP_H
#define CLKIT_GROUP_H

/// The values of the work-items before this one, combined. `total` gets those of the whole group.
CLKIT_INLINE CLKIT_VALUE clkit_group_exclusive_scan(CLKIT_VALUE value, CLKIT_VALUE* total,
                                                    local CLKIT_VALUE* scratch) {
  return clkit_team_exclusive_scan(value, total, CLKIT_WHOLE_GROUP, (local uint*)scratch);
}

/// The same, with this work-item's own value.
CLKIT_INLINE CLKIT_VALUE clkit_group_inclusive_scan(CLKIT_VALUE value, CLKIT_VALUE* total,
                                                    local CLKIT_VALUE* scratch) {
  return clkit_combine(clkit_group_exclusive_scan(value, total, scratch), value);
}

// Former names of clkit_group_exclusive_scan.
#define clkit_scan_by_segments clkit_group_exclusive_scan
#define clkit_scan_by_warps clkit_group_exclusive_scan

/// Every work-item gets the result.
CLKIT_INLINE CLKIT_VALUE clkit_group_reduce(CLKIT_VALUE value, local CLKIT_VALUE* scratch) {
  return clkit_team_reduce(value, CLKIT_WHOLE_GROUP, (local uint*)scratch);
}

#endif
