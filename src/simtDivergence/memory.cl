// Turns records of several fields into one array for each field. Every value is read once and written
// once, but neighbouring work-items read a whole record apart.
kernel void split_fields(global const float* restrict records, global float* restrict arrays, uint count) {
  const size_t record = get_global_id(0), field = get_global_id(1), fields = get_global_size(1);
  if (record < count) arrays[field * count + record] = records[record * fields + field];
}

// These copy with however many work-items there are. Each has one load in flight, of 4 or 16 bytes.
#define DEFINE_COPY(name, T)                                                                               \
  kernel void name(global const T* restrict from, global T* restrict to, uint n) {                         \
    _Pragma("unroll 1") for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) to[i] = from[i]; \
  }

DEFINE_COPY(copy, float)
DEFINE_COPY(copy4, float4)
