// Copies matrices whose rows start at multiples of 16 bytes, so that they start at multiples of 128.
// All sizes count pieces of 16 bytes. A group copies GROUP * PASSES pieces that follow each other in the
// copy.
//
// Example defines: GROUP=256 PASSES=4

CLKIT_GROUP(GROUP, 1)
kernel void realign(global const uchar* stored, ulong offset, ulong leading, ulong stride, uint rows,
                    uint length, global uchar* copy, uint padded_length, uint pieces) {
  const uint first = get_group_id(0) * GROUP * PASSES + get_local_id(0);
  uint4 values[PASSES];
#pragma unroll
  for (int pass = 0; pass < PASSES; ++pass) {
    const uint piece = min(first + pass * GROUP, pieces - 1), line = piece / padded_length;
    const uint column = min(piece % padded_length, length - 1);
    values[pass] =
        ((global const uint4*)stored)[offset + line / rows * stride + line % rows * leading + column];
  }
#pragma unroll
  for (int pass = 0; pass < PASSES; ++pass) {
    if (first + pass * GROUP < pieces) ((global uint4*)copy)[first + pass * GROUP] = values[pass];
  }
}
