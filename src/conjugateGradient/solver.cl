// The scalars of an iteration stay on the device, so the host need not wait for them.
// Example defines: REAL=float

// y = a * x with a work-item for each row. One long row holds up all the others.
kernel void row_per_item(global const uint* row_starts, global const uint* columns, global const REAL* values,
                         global const REAL* x, global REAL* y, uint n) {
  const size_t row = get_global_id(0);
  if (row >= n) return;
  REAL sum = 0;
  for (uint i = row_starts[row]; i < row_starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
  y[row] = sum;
}

// An exact solution makes every later step 0 / 0.
CLKIT_INLINE REAL quotient(REAL a, REAL b) { return b == 0 ? 0 : a / b; }

// Moves x along p as far as is best. q is a * p, and z is the residual r, preconditioned.
kernel void advance(global REAL* x, global REAL* r, global REAL* z, global const REAL* p,
                    global const REAL* q, global const REAL* scales, global const REAL* rz,
                    global const REAL* pq, uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  const REAL alpha = quotient(*rz, *pq);
  x[i] += alpha * p[i];
  r[i] -= alpha * q[i];
  z[i] = scales[i] * r[i];
}

// The next direction, which undoes none of the steps so far.
kernel void turn(global REAL* p, global const REAL* z, global const REAL* rz, global const REAL* last_rz,
                 uint n) {
  const size_t i = get_global_id(0);
  if (i < n) p[i] = z[i] + quotient(*rz, *last_rz) * p[i];
}
