// The planes are one tall matrix, whose sides are multiples of 8. A block's levels, which are its
// quantised coefficients, lie where its values do.
#include <clkit/cl/bytes.h>

#define MID_GREY 128.0f

// A number for each coefficient. As an argument it needs no loads, where a buffer would.
typedef struct {
  float rows[8][8];
} Table;

// Half of cos(k pi / 16). With that factor the transform is orthonormal.
#define C1 0.49039264f
#define C2 0.46193977f
#define C3 0.41573481f
#define C4 0.35355339f
#define C5 0.27778512f
#define C6 0.19134172f
#define C7 0.09754516f

constant float half_cosines[9] = {0.5f, C1, C2, C3, C4, C5, C6, C7, 0};

CLKIT_INLINE float basis(int frequency, int position) {
  const int angle = abs((frequency * (2 * position + 1) + 16) % 32 - 16);
  return frequency == 0 ? C4 : angle <= 8 ? half_cosines[angle] : -half_cosines[16 - angle];
}

// The definition: a work-item for each result, which is a sum of 64 terms.
kernel void encode_direct(global const uchar* values, Table inverse_steps, global short* levels, int width,
                          int height) {
  const int x = get_global_id(0), y = get_global_id(1), u = x % 8, v = y % 8;
  if (x >= width || y >= height) return;
  global const uchar* block = values + (size_t)(y - v) * width + x - u;
  float sum = 0;
  for (int i = 0; i < 64; ++i)
    sum += basis(v, i / 8) * basis(u, i % 8) * (block[i / 8 * width + i % 8] - MID_GREY);
  levels[(size_t)y * width + x] = convert_short_rte(sum * inverse_steps.rows[v][u]);
}

kernel void decode_direct(global const short* levels, Table steps, global uchar* values, int width,
                          int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  global const short* block = levels + (size_t)(y - y % 8) * width + x - x % 8;
  float sum = MID_GREY;
  for (int i = 0; i < 64; ++i)
    sum +=
        basis(i / 8, y % 8) * basis(i % 8, x % 8) * block[i / 8 * width + i % 8] * steps.rows[i / 8][i % 8];
  values[(size_t)y * width + x] = convert_uchar_sat_rte(sum);
}

// The transform of eight columns at once. Even frequencies see only the sums of mirrored rows, and odd
// ones only their differences (Chen, Smith and Fralick, 1977): 36 instructions instead of 64.

// The odd part's matrix is its own transpose, so it serves both directions.
CLKIT_INLINE void mix_odd(float8 a, float8 b, float8 c, float8 d, float8 mixed[4]) {
  mixed[0] = C1 * a + C3 * b + C5 * c + C7 * d;
  mixed[1] = C3 * a - C7 * b - C1 * c - C5 * d;
  mixed[2] = C5 * a - C1 * b + C7 * c + C3 * d;
  mixed[3] = C7 * a - C5 * b + C3 * c - C1 * d;
}

CLKIT_INLINE void transform_columns(float8 rows[8]) {
  float8 odd[4];
  mix_odd(rows[0] - rows[7], rows[1] - rows[6], rows[2] - rows[5], rows[3] - rows[4], odd);
  const float8 sums[4] = {rows[0] + rows[7], rows[1] + rows[6], rows[2] + rows[5], rows[3] + rows[4]};
  const float8 outer = sums[0] + sums[3], inner = sums[1] + sums[2];
  const float8 outer_slope = sums[0] - sums[3], inner_slope = sums[1] - sums[2];
  rows[0] = C4 * (outer + inner);
  rows[2] = C2 * outer_slope + C6 * inner_slope;
  rows[4] = C4 * (outer - inner);
  rows[6] = C6 * outer_slope - C2 * inner_slope;
#pragma unroll
  for (int i = 0; i < 4; ++i) rows[2 * i + 1] = odd[i];
}

CLKIT_INLINE void restore_columns(float8 rows[8]) {
  float8 odd[4];
  mix_odd(rows[1], rows[3], rows[5], rows[7], odd);
  const float8 outer = C4 * (rows[0] + rows[4]), inner = C4 * (rows[0] - rows[4]);
  const float8 outer_slope = C2 * rows[2] + C6 * rows[6], inner_slope = C6 * rows[2] - C2 * rows[6];
  const float8 even[4] = {outer + outer_slope, inner + inner_slope, inner - inner_slope, outer - outer_slope};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    rows[i] = even[i] + odd[i];
    rows[7 - i] = even[i] - odd[i];
  }
}

// On a GPU this is free: it only renames registers.
CLKIT_INLINE void transpose(float8 rows[8]) {
#pragma unroll
  for (int round = 0; round < 3; ++round) {
    float8 dealt[8];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      dealt[i] = (float8)(rows[2 * i].even, rows[2 * i + 1].even);
      dealt[i + 4] = (float8)(rows[2 * i].odd, rows[2 * i + 1].odd);
    }
#pragma unroll
    for (int i = 0; i < 8; ++i) rows[i] = dealt[i];
  }
}

// A row of a block moves as a vector of words, which is one instruction on any device.
CLKIT_INLINE float8 load_values(global const uchar* row) {
  return clkit_words_to_biased((*(global const uint2*)row).xyxy).lo - (CLKIT_BYTE_BIAS + MID_GREY);
}

CLKIT_INLINE void store_values(global uchar* row, float8 values) {
  values = clamp(values + MID_GREY, 0.0f, 255.0f);
  *(global uint2*)row = clkit_floats_to_words((float16)(values, values)).xy;
}

CLKIT_INLINE float8 load_levels(global const short* row) {
  const int4 pairs = *(global const int4*)row;
  return convert_float8(((int8)(pairs << 16, pairs)).s04152637 >> 16);
}

CLKIT_INLINE void store_levels(global short* row, float8 levels) {
  const uint8 rounded = as_uint8(levels + CLKIT_ROUNDER);
  *(global uint4*)row = (rounded.even & 0xffff) | rounded.odd << 16;
}

// A work-item for each block, which stays in its registers.
kernel void encode_blocks(global const uchar* restrict values, Table inverse_steps,
                          global short* restrict levels, int width, int height) {
  const int x = get_global_id(0) * 8, y = get_global_id(1) * 8;
  if (x >= width || y >= height) return;
  const size_t corner = (size_t)y * width + x;

  float8 rows[8];
#pragma unroll
  for (int i = 0; i < 8; ++i) rows[i] = load_values(values + corner + i * width);
  transpose(rows);
  transform_columns(rows);
  transpose(rows);
  transform_columns(rows);
#pragma unroll
  for (int i = 0; i < 8; ++i)
    store_levels(levels + corner + i * width, rows[i] * vload8(0, inverse_steps.rows[i]));
}

kernel void decode_blocks(global const short* restrict levels, Table steps, global uchar* restrict values,
                          int width, int height) {
  const int x = get_global_id(0) * 8, y = get_global_id(1) * 8;
  if (x >= width || y >= height) return;
  const size_t corner = (size_t)y * width + x;

  float8 rows[8];
#pragma unroll
  for (int i = 0; i < 8; ++i) rows[i] = load_levels(levels + corner + i * width) * vload8(0, steps.rows[i]);
  restore_columns(rows);
  transpose(rows);
  restore_columns(rows);
  transpose(rows);
#pragma unroll
  for (int i = 0; i < 8; ++i) store_values(values + corner + i * width, rows[i]);
}
