// Example defines: SIDE=2
__kernel void sgemm(__global float* m) {
  int i = get_global_id(0), row = i / SIDE * SIDE, column = i % SIDE;
  m[8 + i] = m[row] * m[4 + column] + m[row + 1] * m[4 + SIDE + column];
}
