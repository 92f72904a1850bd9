#include <clkit/cl/bytes.h>

// A sampler may also be a constant of the program.
constant sampler_t blend = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Looks each colour up in a 3-D table, whose axes are red, green and blue. One read blends eight entries.
kernel void grade(read_only image3d_t table, global const uint* in, global uint* out, uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;

  const float4 colour = clkit_word_to_floats(in[i]);
  const float4 graded =
      255 * read_imagef(table, blend, colour * ((get_image_width(table) - 1) / 255.0f) + 0.5f);
  out[i] = clkit_floats_to_word((float4)(graded.xyz, colour.w));
}
