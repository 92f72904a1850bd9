// Jacobi's method for eigh or svd of a small matrix whose largest element is about 1. It takes several times
// the operations of sweeps.h, but a whole group can share them: each step rotates n / 2 pairs of rows and
// columns.
#pragma once

#include <clkit/algo/linear/sweeps.h>

#define PAIRS (LEAF / 2)
#define NEGLIGIBLE (EPSILON / 8)
#define MOST_JACOBI_SWEEPS 60

typedef struct {
  T cosine, sine;
  uint p, q;
} Turn;

CLKIT_INLINE void turn_pair(Turn turn, T* of_p, T* of_q) {
  const T first = *of_p;
  *of_p = turn.cosine * first - turn.sine * *of_q;
  *of_q = turn.sine * first + turn.cosine * *of_q;
}

// Errors in its length would add up over the sweeps.
CLKIT_INLINE Turn turn_of(T cosine, T sine, uint p, uint q) {
  const T excess = fma(sine, sine, fma(cosine, cosine, (T)-1)) / 2;
  return (Turn){fma(cosine, -excess, cosine), fma(sine, -excess, sine), p, q};
}

CLKIT_INLINE bool is_worth_clearing(T pq, T qp) {
  return (SYMMETRIC ? fabs(pq + qp) / 2 : fmax(fabs(pq), fabs(qp))) > NEGLIGIBLE;
}

CLKIT_INLINE bool is_diagonal(local T (*a)[LEAF + 1], uint n, local uint* scratch) {
  uint has_more = 0;
  FOR_OWN(i, 0, n * LEAF) {
    const uint p = i / LEAF, q = i % LEAF;
    if (q < p) has_more |= is_worth_clearing(a[p][q], a[q][p]);
  }
  return !clkit_group_max(has_more, scratch);
}

// The turns of rows p and q, and of those columns, that clear the two elements between them.
CLKIT_INLINE void find_turns(local T (*a)[LEAF + 1], uint p, uint q, local Turn* of_rows,
                             local Turn* of_columns) {
  T pp = a[p][p], pq = a[p][q], qp = a[q][p], qq = a[q][q];
  Turn first = {1, 0, p, q}, second = first;
  const bool matters = is_worth_clearing(pq, qp);
#if !SYMMETRIC  // a first turn of the rows makes these four symmetric
  if (matters && fabs(pq - qp) > NEGLIGIBLE / 4) {
    const T trace = pp + qq, skew = pq - qp, per_radius = copysign(rsqrt(trace * trace + skew * skew), trace);
    first = (Turn){trace * per_radius, skew * per_radius, p, q};
    turn_pair(first, &pp, &qp), turn_pair(first, &pq, &qq);
  }
#endif
  const T beside = (pq + qp) / 2, gap = (qq - pp) / 2;
  if (matters && fabs(beside) > NEGLIGIBLE / 4) {
    const T per_radius = rsqrt(gap * gap + beside * beside), square = (1 + fabs(gap) * per_radius) / 2;
    const T per_cosine = rsqrt(square);
    second = turn_of(square * per_cosine, (gap < 0 ? -beside : beside) * per_radius / 2 * per_cosine, p, q);
  }
  *of_columns = second;
  *of_rows = SYMMETRIC ? second
                       : turn_of(first.cosine * second.cosine - first.sine * second.sine,
                                 first.sine * second.cosine + first.cosine * second.sine, p, q);
}

// Turns the four elements where two pairs cross, and four of each side's vectors. All are read before any is
// written, so that the reads wait together.
CLKIT_INLINE void turn_block(local T (*a)[LEAF + 1], local Band* band, local Turn (*turns)[PAIRS],
                             uint row_pair, uint column_pair, uint pairs) {
  const Turn of_side[2] = {turns[0][row_pair], turns[1][row_pair]}, down = of_side[1],
             across = turns[0][column_pair];
  T pp = a[down.p][across.p], pq = a[down.p][across.q], qp = a[down.q][across.p], qq = a[down.q][across.q];
#define VECTOR(side, row, part) band->vectors[side][row][column_pair + (part)*pairs]
  T of_p[SIDES][2], of_q[SIDES][2];
  FOR_EACH(side, SIDES) FOR_EACH(part, 2) {
    of_p[side][part] = VECTOR(side, down.p, part), of_q[side][part] = VECTOR(side, down.q, part);
  }
  turn_pair(down, &pp, &qp), turn_pair(down, &pq, &qq);
  turn_pair(across, &pp, &pq), turn_pair(across, &qp, &qq);
  if (row_pair == column_pair) pq = qp = 0;
  a[down.p][across.p] = pp, a[down.p][across.q] = pq, a[down.q][across.p] = qp, a[down.q][across.q] = qq;
  FOR_EACH(side, SIDES) FOR_EACH(part, 2) {
    turn_pair(of_side[side], &of_p[side][part], &of_q[side][part]);
    VECTOR(side, down.p, part) = of_p[side][part], VECTOR(side, down.q, part) = of_q[side][part];
  }
}

// Takes `a` to the band's diagonal, and turns its vectors with it. If n is odd, a's next row and column must
// be 0. The pairs are those of a round-robin tournament.
CLKIT_INLINE void rotate_to_diagonal(local T (*a)[LEAF + 1], local Band* band, uint n,
                                     local Turn (*turns)[PAIRS], local uint* scratch) {
  const uint pairs = (n + 1) / 2, rounds = 2 * pairs - 1;
  uint sweep = 0;
  do {
    for (uint round = 0; round < rounds; ++round) {
      FOR_OWN(pair, 0, pairs) {
        const uint ahead = round + pair, behind = round - pair;
        const uint p = min(ahead, ahead - rounds), q = pair == 0 ? rounds : min(behind, behind + rounds);
        find_turns(a, p, q, &turns[1][pair], &turns[0][pair]);
      }
      synchronize();
      FOR_OWN(block, 0, PAIRS * pairs) {
        if (block % PAIRS < pairs) turn_block(a, band, turns, block / PAIRS, block % PAIRS, pairs);
      }
      synchronize();
    }
  } while (!is_diagonal(a, n, scratch) && ++sweep < MOST_JACOBI_SWEEPS);

  synchronize();
  FOR_OWN(j, 0, n) {
    band->diagonal[j] = SYMMETRIC ? a[j][j] : fabs(a[j][j]);
    for (uint i = 0; i < (band->diagonal[j] == a[j][j] ? 0 : n); ++i) band->vectors[0][j][i] *= -1;
  }
  synchronize();
}
