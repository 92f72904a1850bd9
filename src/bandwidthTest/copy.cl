// Copies within the device, 16 bytes for each work-item.
kernel void copy(global const uint4* from, global uint4* to, ulong count) {
  const size_t i = get_global_id(0);
  if (i < count) to[i] = from[i];
}
