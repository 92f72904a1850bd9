// Each point's nearest centre, with no products in memory. A work-item keeps HELD points in its registers,
// so that each centre that it reads from local memory serves them all.
// Example defines: COORDINATES=30 GROUP=128 HELD=4

#define QUADS ((COORDINATES + 3) / 4)
#define BLOCK (CLKIT_NVIDIA_SM ? 2048 / QUADS : 64)
#define FOR_HELD(h) _Pragma("unroll") for (uint h = 0; h < HELD; ++h)

CLKIT_INLINE float4 quad_of(global const float* point, uint quad) {
  if (COORDINATES % 4 == 0) return ((global const float4*)point)[quad];
  float parts[4];
#pragma unroll
  for (uint i = 0; i < 4; ++i) parts[i] = 4 * quad + i < COORDINATES ? point[4 * quad + i] : 0;
  return vload4(0, parts);
}

kernel CLKIT_GROUP(GROUP, 1) void nearest(global const float* points, ulong count,
                                          global const float* centres, global const float* squares,
                                          uint clusters, global uint* labels) {
  local float4 block[BLOCK][QUADS];
  local float block_squares[BLOCK];
  const size_t first_point = get_group_id(0) * GROUP * HELD + get_local_id(0);
  float4 x[HELD][QUADS];
  float least[HELD];
  uint label[HELD];
  FOR_HELD(h) {
    global const float* point = points + min((ulong)first_point + h * GROUP, count - 1) * COORDINATES;
#pragma unroll
    for (uint q = 0; q < QUADS; ++q) x[h][q] = -2 * quad_of(point, q);
    least[h] = INFINITY, label[h] = 0;
  }

  for (uint first = 0; first < clusters; first += BLOCK) {
    const uint length = min(clusters - first, (uint)BLOCK);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < length * QUADS; i += GROUP) {
      block[i / QUADS][i % QUADS] = quad_of(centres + (size_t)(first + i / QUADS) * COORDINATES, i % QUADS);
      if (i < length) block_squares[i] = squares[first + i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 4
    for (uint c = 0; c < length; ++c) {
      // The points' sums advance together, so none waits for its last step.
      float distances[HELD];
      FOR_HELD(h) distances[h] = block_squares[c];
#pragma unroll
      for (uint q = 0; q < QUADS; ++q) {
        const float4 centre = block[c][q];
        FOR_HELD(h) distances[h] += x[h][q].x * centre.x;
        FOR_HELD(h) distances[h] += x[h][q].y * centre.y;
        FOR_HELD(h) distances[h] += x[h][q].z * centre.z;
        FOR_HELD(h) distances[h] += x[h][q].w * centre.w;
      }
      FOR_HELD(h) if (distances[h] < least[h]) least[h] = distances[h], label[h] = first + c;
    }
  }

  FOR_HELD(h) {
    if (first_point + h * GROUP < count) labels[first_point + h * GROUP] = label[h];
  }
}
