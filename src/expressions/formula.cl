// What the expression in main.cpp spares you. It serves one layout and one type, and checks no size.

kernel void formula(float a, global const float* x, global const float* y, global float* out, ulong rows,
                    ulong columns) {
  const size_t column = get_global_id(0), row = get_global_id(1);
  if (column >= columns || row >= rows) return;
  out[row * columns + column] = a * x[row * columns + column] + sqrt(y[column]);
}
