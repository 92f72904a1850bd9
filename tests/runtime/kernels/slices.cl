// Kernels in the many forms that hidden offsets must cope with.

typedef struct {
  int a, b, c;
} Triple;

kernel void follow(global int* out, global const int* in, int count);

// One work-item, so that what it writes through one pointer is what it next reads through the other.
kernel void follow(global int* out,  // (a comment, with a comma
                   global const int* const in, int count) {
  for (int i = 0; i < count; ++i) out[i] = in[i] + 100;
}

kernel void follow_two(global int out[], global const int* in) { follow(out, in, 2); }

kernel CLKIT_GROUP(4, 1) void mirror(__global int* restrict values, constant int* bias, global Triple* none) {
  local int tile[4];
  tile[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = tile[3 - get_local_id(0)] + *bias + (none ? 1000 : 0);
}

kernel void add_vectors(global int4* out, global const int4* in) { *out += *in; }

kernel void negate_by_cast(global int* values) { *(global int4*)values = -*(global int4*)values; }

#define KERNEL(name) kernel void name##_by_macro(global int* out, global const int* in)

KERNEL(follow) {
  for (int i = 0; i < 3; ++i) out[i] = in[i] + 100;
}

KERNEL(swap) {
  local int tile[2];
  tile[get_local_id(0)] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[1 - get_local_id(0)];
}
