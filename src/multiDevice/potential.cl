// The electric potential of point charges, on some rows of a square grid in the plane z = 0.
// A work-item takes POINTS vectors along a row. They share each charge's y and z terms.
//
// Example defines: CLKIT_LANES=4 POINTS=4

#include <clkit/cl/lanes.h>

// A charge is (x, y, z, strength). Rows are `items` * POINTS vectors long, and `out` starts at first_row.
kernel void potential(global const float4* restrict charges, uint count, global floatn* restrict out,
                      uint items, uint first_row, uint rows, float spacing) {
  const uint id = get_global_id(0), item = id % items, row = id / items;
  if (row >= rows) return;

  const float y = (first_row + row) * spacing;
  floatn x[POINTS], sums[POINTS];
#pragma unroll
  for (uint p = 0; p < POINTS; ++p) {
    x[p] = convert_floatn((p * items + item) * CLKIT_LANES + clkit_lane_numbers()) * spacing;
    sums[p] = 0;
  }

  for (uint i = 0; i < count; ++i) {
    const float4 charge = charges[i];
    const float dy = y - charge.y, across = dy * dy + charge.z * charge.z;
#pragma unroll
    for (uint p = 0; p < POINTS; ++p) {
      const floatn dx = x[p] - charge.x;
      sums[p] += charge.w * native_rsqrt(dx * dx + across);
    }
  }

#pragma unroll
  for (uint p = 0; p < POINTS; ++p) out[((size_t)row * POINTS + p) * items + item] = sums[p];
}
