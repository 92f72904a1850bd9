// Example defines: CHANNELS=3 ROWS=8
// Example defines: CHANNELS=4 ROWS=8 CLKIT_NVIDIA_SM=90
#include <clkit/cl/bytes.h>
#include <clkit/cl/picture.h>

// Alpha is copied: the gradient of an opaque picture's alpha would make all of it transparent.
#define HAS_ALPHA (CHANNELS % 2 == 0)
#define ALPHA_BYTES (CHANNELS == 4 ? 0xff000000 : CHANNELS == 2 ? 0xff00ff00 : 0u)

// A work-item for each value.
kernel void sobel_scalar(global const uchar* in, global uchar* out, PictureLayout layout) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= layout.row_size || y >= layout.height) return;

  int across = 0, down = 0;
#pragma unroll
  for (int i = -1; i <= 1; ++i) {
    const int weight = i == 0 ? 2 : 1, beside = x + i * CHANNELS;
    across += weight * (clkit_value_at(in, layout, x + CHANNELS, y + i) -
                        clkit_value_at(in, layout, x - CHANNELS, y + i));
    down += weight * (clkit_value_at(in, layout, beside, y + 1) - clkit_value_at(in, layout, beside, y - 1));
  }

  const size_t index = clkit_row_start(layout, y) + x;
  const bool is_alpha = HAS_ALPHA && x % CHANNELS == CHANNELS - 1;
  out[index] = is_alpha ? in[index] : convert_uchar_sat_rte(sqrt((float)(across * across + down * down)));
}

// Sobel's weights are [-1 0 1] along one axis times [1 2 1] along the other. This is one row's part.
typedef struct {
  float16 difference, smoothed;
  uint4 original;
} Row;

// The floats keep their bias, which cancels in both gradients.
CLKIT_INLINE Row filter_row(SpanTriple spans) {
  const float16 left = clkit_words_to_biased(spans.left), right = clkit_words_to_biased(spans.right);
  return (Row){right - left, left + right + 2 * clkit_words_to_biased(spans.centre), spans.centre};
}

// At most 255. The tiny term keeps rsqrt finite.
CLKIT_INLINE float16 magnitude(float16 across, float16 down) {
  const float16 squared = min(1e-6f + across * across + down * down, (float16)(255 * 255));
  return squared * rsqrt(squared);
}

// A work-item for each strip of 16 values by ROWS. Each row's part is computed once and used three times.
kernel void sobel_vector(global const uchar* restrict in, global uchar* restrict out, PictureLayout layout) {
  const int x = get_global_id(0) * CLKIT_SPAN, top = get_global_id(1) * ROWS;
  if (x >= layout.row_size || top >= layout.height) return;

  SpanTriple spans[ROWS + 2];
#pragma unroll
  for (int i = 0; i < ROWS + 2; ++i) spans[i] = clkit_load_triple(in, layout, x, top - 1 + i);

  Row above = filter_row(spans[0]), here = filter_row(spans[1]);
#pragma unroll
  for (int i = 0; i < ROWS; ++i) {
    const Row below = filter_row(spans[i + 2]);
    const float16 across = above.difference + below.difference + 2 * here.difference;
    const float16 down = below.smoothed - above.smoothed;
    const uint4 edges = clkit_floats_to_words(magnitude(across, down));
    clkit_store_span(out, layout, x, top + i, (edges & ~ALPHA_BYTES) | (here.original & ALPHA_BYTES));
    above = here;
    here = below;
  }
}
