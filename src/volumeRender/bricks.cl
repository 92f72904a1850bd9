// Example defines: BRICK=8

// A work-item for each brick notes whether anything in it can be seen. A point in a brick also blends in
// the voxels just beyond its far faces.
kernel void find_visible(global const float* volume, int4 size, float threshold, global uchar* bricks) {
  const int4 first = BRICK * (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  const int4 last = min(first + BRICK, size - 1);
  float greatest = 0;
  for (int z = first.z; z <= last.z; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) greatest = max(greatest, volume[(z * size.y + y) * size.x + x]);
    }
  }
  bricks[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0)] =
      greatest > threshold;
}
