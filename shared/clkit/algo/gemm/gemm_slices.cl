// Finishes a tensor-core product that was cut along k: c = alpha * (the sum of its slices) + beta * c,
// rounded once. A work-item does one element.
//
// Interface: 1
// Example defines: CLKIT_NVIDIA_SM=80 INPUT=HALF OUTPUT=HALF
// Example defines: CLKIT_NVIDIA_SM=80 INPUT=DOUBLE OUTPUT=DOUBLE

#include <clkit/algo/gemm/strips.h>

kernel void add_slices(Problem p, Sum alpha, Sum beta, global const Sum* slices, global Element* c) {
  const uint size = p.m * p.n, matrix = (uint)get_global_id(0) / size, place = (uint)get_global_id(0) % size;
  if (matrix >= p.batch) return;
  slices += matrix * p.slices * size + place;
  Sum sum = 0;
  for (uint first = 0; first < p.slices; first += 16) {
    Sum loaded[16];  // all in flight together
#pragma unroll
    for (uint i = 0; i < 16; ++i) loaded[i] = first + i < p.slices ? slices[(first + i) * size] : 0;
#pragma unroll
    for (uint i = 0; i < 16; ++i) sum += loaded[i];
  }

  c += start_of(p.c, matrix) + (ulong)(place / p.n) * p.c.leading + place % p.n;
  *c = to_element(beta == 0 ? alpha * sum : alpha * sum + beta * load_element(c));
}
