// The NVIDIA shape, which reads the picture once and writes it once. A group walks down a strip, and each
// work-item owns four of its columns. BATCH rows at a time go through local memory for the row filter,
// while the next BATCH are on their way. The column filter keeps its unfinished sums in registers.
// Interface: 2
// Example defines: GROUP=128 BATCH=4 ROW_TAPS=17 COLUMN_TAPS=17 CHANNELS=1 ALIGNED=1 SMALL=1
// Example defines: GROUP=64 BATCH=2 ROW_TAPS=4 COLUMN_TAPS=1 CHANNELS=3 ALIGNED=0 SMALL=0

#include <clkit/algo/convolve/convolve_geometry.h>

// The margins of a line, in whole float4s.
#define BEFORE ((PIXELS_BEFORE(ROW_TAPS) * CHANNELS + 3) / 4)
#define AFTER ((PIXELS_AFTER(ROW_TAPS) * CHANNELS + 3) / 4)
#define LINE (BEFORE + GROUP + AFTER)
// The floats of a line that each work-item fetches.
#define FETCHES ((4 * LINE + GROUP - 1) / GROUP)

// For a place before or after the row, that of the same channel in the nearest pixel.
CLKIT_INLINE int nearest_in_row(int x, int width) {
  if (x < 0) return CHANNELS - 1 - (-1 - x) % CHANNELS;
  return x < width ? x : width - CHANNELS + (x - width) % CHANNELS;
}

CLKIT_INLINE bool is_in_line(int fetch) {
  return (fetch + 1) * GROUP <= 4 * LINE || fetch * GROUP + get_local_id(0) < 4 * LINE;
}

CLKIT_INLINE void fetch_rows(float fetched[BATCH][FETCHES], const uint sources[FETCHES],
                             global const float* in, Geometry geometry, Index y) {
#pragma unroll
  for (int row = 0; row < BATCH; ++row) {
    global const float* source = nearest_row(in, geometry, y + row);
#pragma unroll
    for (int i = 0; i < FETCHES; ++i) fetched[row][i] = is_in_line(i) ? source[sources[i]] : 0;
  }
}

CLKIT_INLINE void share_rows(float fetched[BATCH][FETCHES], local float4 lines[BATCH][LINE]) {
#pragma unroll
  for (int row = 0; row < BATCH; ++row) {
#pragma unroll
    for (int i = 0; i < FETCHES; ++i) {
      if (is_in_line(i)) ((local float*)lines[row])[i * GROUP + get_local_id(0)] = fetched[row][i];
    }
  }
}

CLKIT_INLINE float4 filter_along(local const float4* line, local const float* taps) {
  float window[4 * (BEFORE + 1 + AFTER)];
#pragma unroll
  for (int i = 0; i < BEFORE + 1 + AFTER; ++i) {
    const float4 four = line[get_local_id(0) + i];
    window[4 * i] = four.x, window[4 * i + 1] = four.y, window[4 * i + 2] = four.z,
               window[4 * i + 3] = four.w;
  }
  float4 sum = 0;
#pragma unroll
  for (int k = 0; k < ROW_TAPS; ++k) {
    const int i = 4 * BEFORE + (PIXELS_AFTER(ROW_TAPS) - k) * CHANNELS;
    sum += taps[k] * (float4)(window[i], window[i + 1], window[i + 2], window[i + 3]);
  }
  return sum;
}

// Adds a row to each sum that it is part of. The sums move up by one, and sums[0] is complete.
CLKIT_INLINE void add_row(float4 sums[COLUMN_TAPS], float4 row, local const float* taps) {
#pragma unroll
  for (int k = 0; k < COLUMN_TAPS - 1; ++k) sums[k] = sums[k + 1] + taps[k] * row;
  sums[COLUMN_TAPS - 1] = taps[COLUMN_TAPS - 1] * row;
}

CLKIT_INLINE void store_up_to_four(float4 four, global float* out, int room) {
  if (ALIGNED) {
    if (room > 0) *(global float4*)out = four;
  } else {
    if (room > 0) out[0] = four.x;
    if (room > 1) out[1] = four.y;
    if (room > 2) out[2] = four.z;
    if (room > 3) out[3] = four.w;
  }
}

kernel CLKIT_GROUP(GROUP, 1) void convolve(global const float* restrict in, global float* restrict out,
                                           global const float* restrict row_taps,
                                           global const float* restrict column_taps, Geometry geometry,
                                           int height) {
  local float4 lines[2][BATCH][LINE];
  local float along[ROW_TAPS] __attribute__((aligned(16))), down[COLUMN_TAPS] __attribute__((aligned(16)));
  const int id = get_local_id(0), left = get_group_id(0) * 4 * GROUP, x = left + 4 * id;
  for (int k = id; k < ROW_TAPS; k += GROUP) along[k] = row_taps[geometry.row_taps_offset + k];
  for (int k = id; k < COLUMN_TAPS; k += GROUP) down[k] = column_taps[geometry.column_taps_offset + k];

  uint sources[FETCHES];
#pragma unroll
  for (int i = 0; i < FETCHES; ++i) {
    sources[i] = nearest_in_row(left - 4 * BEFORE + i * GROUP + id, geometry.width);
  }
  const Index top = (Index)get_group_id(1) * height;
  const int rows = min((long)height, geometry.rows - top), room = geometry.width - x;
  out += row_start(geometry.out, top) + x;

  float4 sums[COLUMN_TAPS] = {0};
  float fetched[BATCH][FETCHES];
  fetch_rows(fetched, sources, in, geometry, top - PIXELS_BEFORE(COLUMN_TAPS));
  // The rows that complete the sums of y to y + BATCH - 1 have been fetched.
  for (int y = 1 - COLUMN_TAPS, side = 0; y < rows; y += BATCH, side ^= 1) {
    share_rows(fetched, lines[side]);
    if (y + BATCH < rows)
      fetch_rows(fetched, sources, in, geometry, top + y + BATCH + PIXELS_AFTER(COLUMN_TAPS));
    barrier(CLK_LOCAL_MEM_FENCE);

    float4 filtered[BATCH];
#pragma unroll
    for (int row = 0; row < BATCH; ++row) filtered[row] = filter_along(lines[side][row], along);
#pragma unroll
    for (int row = 0; row < BATCH; ++row) {
      add_row(sums, filtered[row], down);
      store_up_to_four(sums[0], out + (y + row) * geometry.out.row_step,
                       y + row >= 0 && y + row < rows ? room : 0);
    }
  }
}
