// For the back ends whose sub-groups are runs of CLKIT_WIDEST_SUB_GROUP consecutive work-items.
#pragma once

CLKIT_INLINE uint clkit_sub_group_width(void) { return CLKIT_WIDEST_SUB_GROUP; }
CLKIT_INLINE uint clkit_sub_group_count(void) {
  return (clkit_group_size() - 1) / CLKIT_WIDEST_SUB_GROUP + 1;
}
CLKIT_INLINE uint clkit_sub_group_id(void) { return clkit_local_id() / CLKIT_WIDEST_SUB_GROUP; }
CLKIT_INLINE uint clkit_sub_group_lane(void) { return clkit_local_id() % CLKIT_WIDEST_SUB_GROUP; }

CLKIT_INLINE uint clkit_sub_group_size(void) {
  const uint rest = clkit_group_size() % CLKIT_WIDEST_SUB_GROUP;
  return rest != 0 && clkit_sub_group_id() == clkit_sub_group_count() - 1 ? rest : CLKIT_WIDEST_SUB_GROUP;
}
