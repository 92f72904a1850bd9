// Each kernel here has a bug, or is used wrongly by main.cpp. docs/debugging.md finds them.

kernel void twice(global const float* in, global float* out, uint n) {
  const size_t i = get_global_id(0);
  if (i <= n) out[i] = 2 * in[i];
}

kernel void reverse_groups(global const float* in, global float* out) {
  local float tile[32];
  const size_t item = get_local_id(0);
  tile[item] = in[get_global_id(0)];
  out[get_global_id(0)] = tile[31 - item];
}

kernel void copy_guarded(global const float* in, global float* out, uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = in[i];
}

kernel void add_to(global const float* in, global float* sum) {
  const size_t i = get_global_id(0);
  sum[i] += in[i];
}

kernel void copy_through_arrays(global const float* in, global float* out) {
  local float shared[32];
  float own[2];
  const size_t item = get_local_id(0);
  if (item < 31) shared[item] = 0;
  own[item % 2] = in[get_global_id(0)];
  out[get_global_id(0)] = shared[item] + own[0];
}
