// Counter i gives the values 4 i to 4 i + 3, so the output is the same on every device.
//
// Example defines: CLKIT_LANES=1
// Example defines: CLKIT_LANES=16

#include <clkit/cl/philox.h>

// Each lane takes one counter. `first` is the first counter, whose lowest word must not wrap.
CLKIT_INLINE void own_words(uint4 first, ulong seed, uintn words[4]) {
  words[0] = first.x + (uint)get_global_id(0) * CLKIT_LANES + clkit_lane_numbers();
  words[1] = first.y;
  words[2] = first.z;
  words[3] = first.w;
  clkit_philox(words, seed);
}

// Stores each lane's four values side by side. The output is padded to whole work-items.
#define STORE_BY_LANE(Lanes, Four, values, out)                                                     \
  const Lanes x = {values[0]}, y = {values[1]}, z = {values[2]}, w = {values[3]};                   \
  _Pragma("unroll") for (int i = 0; i < CLKIT_LANES; ++i) out[get_global_id(0) * CLKIT_LANES + i] = \
      (Four)(x.lane[i], y.lane[i], z.lane[i], w.lane[i])

kernel void philox_words(global uint4* out, uint items, uint4 first, ulong seed) {
  if (get_global_id(0) >= items) return;
  uintn words[4];
  own_words(first, seed, words);
  STORE_BY_LANE(UintLanes, uint4, words, out);
}

kernel void philox_normals(global float4* out, uint items, uint4 first, ulong seed) {
  if (get_global_id(0) >= items) return;
  uintn words[4];
  floatn normals[4];
  own_words(first, seed, words);
  clkit_normals(words, normals);
  STORE_BY_LANE(FloatLanes, float4, normals, out);
}
