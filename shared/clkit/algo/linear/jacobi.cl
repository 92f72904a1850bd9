// Jacobi's rotations for a pair of blocks of columns, each up to HALF wide, from the products of those
// columns.
// Interface: 1
// Example defines: T=float GROUP=256 HALF=32
// Example defines: T=double GROUP=1 HALF=32

#include <clkit/algo/linear/columns.h>

#define TEAM (GROUP < HALF ? GROUP : HALF)
#define FOR_LINES(i, end) for (Index i = clkit_local_id() / TEAM; i < (end); i += GROUP / TEAM)

// The matrix was scaled to about 1, so a column with so small a square is nothing but rounding errors.
#define NEGLIGIBLE ((T)EPSILON * EPSILON * EPSILON)

typedef local T (*Square)[2 * HALF + 1];

// Two columns become x - sine * (y + slope * x) and y + sine * (x - slope * y). Unlike a cosine that is
// rounded to 1, that does not lengthen them.
typedef struct {
  local T *sine, *slope;
  local uint *first, *second;
} Rotations;

CLKIT_INLINE void turn(T* x, T* y, T sine, T slope) {
  const T old = *x;
  *x -= sine * (*y + slope * old);
  *y += sine * (old - slope * *y);
}

// Chooses rotation k of a step, and returns the cosine between its columns. Either each column of one block
// meets each of the other, or all meet all, as in a round-robin tournament.
CLKIT_INLINE T choose(Square products, uint side, bool all_pairs, uint step, uint k, Rotations rotations) {
  const uint last = 2 * side - 1;
  const uint one = all_pairs ? (step + k) % last : k;
  const uint other = !all_pairs ? side + (step + k) % side : k == 0 ? last : (step + last - k) % last;
  const uint p = min(one, other), q = max(one, other);
  const T pp = products[p][p], qq = products[q][q], pq = products[p][q];
  const T cosine = fmin(pp, qq) > NEGLIGIBLE ? fabs(pq) * rsqrt(pp) * rsqrt(qq) : 0;

  T sine = 0, slope = 0;
  if (cosine > EPSILON / 2) {
    const T ratio = (qq - pp) / (2 * pq), size = fabs(ratio);
    const T tangent = copysign(1 / (size + (size * EPSILON > 1 ? size : sqrt(1 + size * size))), ratio);
    const T secant = sqrt(1 + tangent * tangent);
    sine = tangent / secant, slope = tangent / (1 + secant);
  }
  rotations.sine[k] = sine, rotations.slope[k] = slope, rotations.first[k] = p, rotations.second[k] = q;
  return cosine;
}

CLKIT_INLINE void turn_rows(Square square, uint side, Rotations rotations) {
  FOR_LINES(k, side) {
    local T *restrict upper = square[rotations.first[k]], *restrict lower = square[rotations.second[k]];
    const T sine = rotations.sine[k], slope = rotations.slope[k];
    FOR_TEAM(j, 0, sine != 0 ? 2 * side : 0, TEAM) {
      T x = upper[j], y = lower[j];
      turn(&x, &y, sine, slope);
      upper[j] = x, lower[j] = y;
    }
  }
}

CLKIT_INLINE void turn_columns(Square square, uint side, Rotations rotations) {
  FOR_TEAM(k, 0, side, TEAM) {
    const uint p = rotations.first[k], q = rotations.second[k];
    const T sine = rotations.sine[k], slope = rotations.slope[k];
    FOR_LINES(i, sine != 0 ? 2 * side : 0) {
      T x = square[i][p], y = square[i][q];
      turn(&x, &y, sine, slope);
      square[i][p] = x, square[i][q] = y;
    }
  }
}

// Replaces the products by the matrix that turns the columns, and then swaps the two blocks. Every `idle`th
// pair, if that is not 0, lies across two matrices and gets the identity. `worst` gets the largest cosine.
kernel CLKIT_GROUP(GROUP, 1) void find_rotations(global T* squares, uint side, uint all_pairs, uint sweeps,
                                                 uint idle, global uint* worst) {
  CLKIT_GROUP_SCRATCH(scratch);
  local T products[2 * HALF][2 * HALF + 1], turned[2 * HALF][2 * HALF + 1], sines[HALF], slopes[HALF];
  local uint firsts[HALF], seconds[HALF];
  const Rotations rotations = {sines, slopes, firsts, seconds};
  const uint width = 2 * side;
  const bool is_idle = idle > 0 && get_group_id(0) % idle == 0;
  squares += get_group_id(0) * width * width;

  FOR_LINES(i, width) FOR_TEAM(j, 0, width, TEAM) {
    products[i][j] = squares[i * width + j];
    turned[i][j] = i == j;
  }
  synchronize();
  T largest = 0;
  const uint steps = all_pairs ? width - 1 : side;
  for (uint step = 0; step < (is_idle ? 0 : sweeps * steps); ++step) {
    FOR_OWN(k, 0, side) largest = fmax(largest, choose(products, side, all_pairs, step, k, rotations));
    synchronize();
    turn_rows(products, side, rotations);
    turn_rows(turned, side, rotations);
    synchronize();
    turn_columns(products, side, rotations);
    synchronize();
  }
  const uint shift = is_idle ? 0 : side;
  FOR_LINES(i, width) FOR_TEAM(j, 0, width, TEAM) squares[i * width + j] = turned[(i + shift) % width][j];
  largest = clkit_group_max(largest, scratch);
  if (clkit_local_id() == 0) atomic_max(worst, as_uint((float)largest));
}
