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

// The turns of rows p and q, and of those columns, that clear the two elements between them. Returns whether
// they were worth clearing.
CLKIT_INLINE bool find_turns(local T (*a)[LEAF + 1], uint p, uint q, local Turn* of_rows,
                             local Turn* of_columns) {
  T pp = a[p][p], pq = a[p][q], qp = a[q][p], qq = a[q][q];
  Turn first = {1, 0, p, q}, second = first;
  const bool matters = (SYMMETRIC ? fabs(pq + qp) / 2 : fmax(fabs(pq), fabs(qp))) > NEGLIGIBLE;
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
  return matters;
}

// Takes `a` to the band's diagonal, and turns its vectors with it. If n is odd, a's next row and column must
// be 0. The pairs are those of a round-robin tournament.
CLKIT_INLINE void rotate_to_diagonal(local T (*a)[LEAF + 1], local Band* band, uint n,
                                     local Turn (*turns)[PAIRS], local uint* scratch) {
  const uint pairs = (n + 1) / 2, rounds = 2 * pairs - 1;
  uint sweep = 0, has_turned;
  do {
    has_turned = 0;
    for (uint round = 0; round < rounds; ++round) {
      synchronize();
      FOR_OWN(pair, 0, pairs) {
        const uint p = (round + pair) % rounds, q = pair == 0 ? rounds : (round + rounds - pair) % rounds;
        has_turned |= find_turns(a, p, q, &turns[1][pair], &turns[0][pair]);
      }
      synchronize();
      FOR_OWN(block, 0, PAIRS * pairs) {
        if (block % PAIRS >= pairs) continue;
        const Turn down = turns[1][block / PAIRS], across = turns[0][block % PAIRS];
        T pp = a[down.p][across.p], pq = a[down.p][across.q], qp = a[down.q][across.p],
          qq = a[down.q][across.q];
        turn_pair(down, &pp, &qp), turn_pair(down, &pq, &qq);
        turn_pair(across, &pp, &pq), turn_pair(across, &qp, &qq);
        if (down.p == across.p) pq = qp = 0;
        a[down.p][across.p] = pp, a[down.p][across.q] = pq, a[down.q][across.p] = qp,
        a[down.q][across.q] = qq;
        FOR_EACH(side, SIDES) FOR_EACH(part, 2) {
          const Turn turn = turns[side][block / PAIRS];
          const uint i = block % PAIRS + part * pairs;
          T of_p = band->vectors[side][turn.p][i], of_q = band->vectors[side][turn.q][i];
          turn_pair(turn, &of_p, &of_q);
          band->vectors[side][turn.p][i] = of_p, band->vectors[side][turn.q][i] = of_q;
        }
      }
    }
  } while (clkit_group_max(has_turned, scratch) && ++sweep < MOST_JACOBI_SWEEPS);

  synchronize();
  FOR_OWN(j, 0, n) {
    band->diagonal[j] = SYMMETRIC ? a[j][j] : fabs(a[j][j]);
    for (uint i = 0; i < (band->diagonal[j] == a[j][j] ? 0 : n); ++i) band->vectors[0][j][i] *= -1;
  }
  synchronize();
}
