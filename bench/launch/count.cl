kernel void count(global uint* total, global const uint* step, uint times) { *total += *step * times; }
