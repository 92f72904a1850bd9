kernel void count(global uint* total, global const uint* step, uint times) { *total += *step * times; }

kernel void spin(global uint* result, uint rounds) {
  uint value = 1;
  for (uint round = 0; round < rounds; ++round) value = value * value + round;
  *result = value;
}
