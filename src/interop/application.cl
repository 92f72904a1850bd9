// The application's own kernels.

// The squared length of each vector, which a sensor gives as two whole numbers.
kernel void measure(global const short2* vectors, global uint* readings) {
  const int2 vector = convert_int2(vectors[get_global_id(0)]);
  readings[get_global_id(0)] = vector.x * vector.x + vector.y * vector.y;
}

// Percentiles 0 to 100 of readings that are in order.
kernel void pick(global const uint* readings, ulong count, global uint* percentiles) {
  const size_t percent = get_global_id(0);
  percentiles[percent] = readings[(count - 1) * percent / 100];
}
