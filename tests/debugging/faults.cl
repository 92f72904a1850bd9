kernel void set_at(global const float* unused, global float* out, long index) { out[index] = *unused * 0; }

kernel void copy_at(global const uchar* in, global uchar* out, int index) { out[index] = in[index]; }

kernel void double_at(global float* values, int index) { values[index] *= 2; }

CLKIT_INLINE int checked(int value) {
  CLKIT_ASSERT(value % 100 != 7);
  return value;
}

kernel void pass_through(global int* values) {
  if (get_global_id(0) == 0) printf("from the kernel\n");
  values[get_global_id(0)] = checked(values[get_global_id(0)]);
}

kernel void clear_anyway(global const float* values) { *(global float*)values = 0; }
