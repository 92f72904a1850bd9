// Each work-item writes what the three group functions give it.

// The last value that is not 0: associative, but not commutative.
#define CLKIT_VALUE long
#define CLKIT_COMBINE(a, b) b != 0 ? b : a
#define CLKIT_IDENTITY 0
#include <clkit/cl/group.h>

kernel void collectives(global const long* in, global long* out, local long* scratch) {
  const long value = in[get_global_id(0)];
  out += 4 * get_global_id(0);
  long total;
  out[0] = clkit_group_exclusive_scan(value, &total, scratch);
  out[1] = clkit_group_inclusive_scan(value, &total, scratch);
  out[2] = total;
  out[3] = clkit_group_reduce(value, scratch);
}
