// Reflections that make a SYMMETRIC matrix tridiagonal, or any square one bidiagonal. `band` gets the
// diagonal and the elements beside it, in turn.
//
// A step reads and writes the rest of the matrix once. It makes the changes that the steps before it still
// owe, and multiplies by its own vector. Every group makes that vector for itself, so a step is one launch.
// To become bidiagonal, the matrix and a copy of its transpose take steps in turn.
// Interface: 1
// Example defines: T=float GROUP=256 TEAM=32 SYMMETRIC=1
// Example defines: T=double GROUP=1 TEAM=1 SYMMETRIC=0

#include <clkit/algo/linear/reflection.h>

#define OWN_TEAM (GROUP > TEAM ? TEAM : GROUP)
#define TEAMS (GROUP / OWN_TEAM)

// Element (i, j) is still to lose left[i] * left_sums[j] + right_sums[i] * right[j].
typedef struct {
  global const T *restrict left, *restrict left_sums, *restrict right, *restrict right_sums;
  T overlap;  // what both sides of one reflection would take
} Owed;

CLKIT_INLINE T left_factor(Owed owed, Index j) { return owed.left_sums[j] - owed.overlap * owed.right[j]; }

CLKIT_INLINE T settled(T element, Owed owed, Index i, T of_left, T of_right) {
  return element - (owed.left[i] * of_left + owed.right_sums[i] * of_right);
}

// Returns the element that is left of column k.
CLKIT_INLINE T make_vector(global T* restrict v, global const T* restrict column, Owed owed, Index k,
                           Index top, Index n, local uint* scratch) {
  const T of_left = left_factor(owed, k), of_right = owed.right[k];
  const T first = top < n ? settled(column[top], owed, top, of_left, of_right) : 0;
  T below = 0;
  FOR_OWN(i, top + 1, n) {
    IN_ANY_ORDER
    const T element = v[i] = settled(column[i], owed, i, of_left, of_right);
    below += element * element;
  }
  const Reflection made = reflection_of(first, clkit_group_sum(below, scratch));
  FOR_OWN(i, top + 1, n) v[i] *= made.scale;
  if (clkit_local_id() == 0 && top < n) v[top] = made.head * made.scale;
  return made.diagonal;
}

CLKIT_INLINE T settle_and_multiply(global T* restrict column, global const T* restrict v, Owed owed, Index j,
                                   Index top, Index end) {
  const T of_left = left_factor(owed, j), of_right = owed.right[j];
  T sum = 0;
#if GROUP == 1
  for (Index i = top; i < end; ++i) {
    IN_ANY_ORDER
    sum += v[i] * (column[i] = settled(column[i], owed, i, of_left, of_right));
  }
#else
#define BATCH 8
  for (Index first = top + clkit_local_id() % OWN_TEAM; first < end; first += BATCH * OWN_TEAM) {
#define FOR_BATCH(b, i) CLKIT_UNROLL for (Index b = 0, i = first; b < BATCH; ++b, i += OWN_TEAM) if (i < end)
    T held[BATCH], factors[BATCH];
    FOR_BATCH(b, i) held[b] = settled(column[i], owed, i, of_left, of_right), factors[b] = v[i];
    FOR_BATCH(b, i) sum += factors[b] * (column[i] = held[b]);
  }
#endif
  return sum;
}

// The transposes follow all `count` matrices, in `work` and in `vectors`. The vector of column k goes to
// column k + 1, after one of zeros. `sums` holds each matrix's last three products, and `spare` a vector for
// each group. Several steps need groups_each = 1.
kernel CLKIT_GROUP(GROUP, 1) void condense(global T* work, Steps of_work, uint n, ulong count,
                                           uint first_step, uint end_step, uint groups_each,
                                           global T* vectors, Steps of_vectors, global T* sums,
                                           global T* spare, global T* band, uint band_step) {
  CLKIT_GROUP_SCRATCH(scratch);
  const size_t matrix = get_group_id(0) / groups_each;
  const uint own = get_group_id(0) % groups_each;
  sums += matrix * 3 * n, band += matrix * band_step;

  for (uint step = first_step; step < end_step; ++step) {
    const uint k = SYMMETRIC ? step : step / 2, side = SYMMETRIC ? 0 : step % 2,
               top = SYMMETRIC ? k + 1 : k + side;
    global T* a = work + place_of(of_work, side * count + matrix, 0, 0);
    global T* left = vectors + place_of(of_vectors, side * count + matrix, 0, k);
    global T* v = own == 0 ? left + of_vectors.column : spare + get_group_id(0) * n;
    global const T* latest = sums + (step + 2) % 3 * n;
    Owed owed = {left, latest, left, latest, 0};
#if SYMMETRIC
    FOR_OWN(i, k, n) {
      IN_ANY_ORDER
      owed.overlap += left[i] * latest[i];
    }
    owed.overlap = clkit_group_sum(owed.overlap, scratch);
#else
    owed.left_sums = sums + (step + 1) % 3 * n;
    owed.right = vectors + place_of(of_vectors, (1 - side) * count + matrix, 0, k + side);
#endif

    global const T* column = a + k * of_work.column;
    const T rest = make_vector(v, column, owed, k, top, n, scratch);
    if (own == 0 && clkit_local_id() == 0) {
      band[k + top] = rest;
      if (SYMMETRIC) band[2 * k] = settled(column[k], owed, k, left_factor(owed, k), owed.right[k]);
    }
    synchronize();

    for (uint first = k + 1 + own * TEAMS; first < n; first += groups_each * TEAMS) {
      const uint j = first + clkit_local_id() / OWN_TEAM, within = min(j, n - 1);
      const T part = settle_and_multiply(a + within * of_work.column, v, owed, within, top, j < n ? n : 0);
      const T sum = clkit_team_sum(part, OWN_TEAM, scratch);
      if (j < n && clkit_local_id() % OWN_TEAM == 0) sums[step % 3 * n + j] = sum;
    }
    synchronize();
  }
}
