// Substitution with a few vectors, within a kernel: by one group, or by a crew.
#pragma once

#include <clkit/algo/linear/crew.h>
#include <clkit/cl/nvidia/warp.h>

// A row that serves matrices of up to HELD rows keeps them in local memory; one for LONGEST, only the
// vectors.
#if HELD
#define LONGEST HELD
#define MATRIX_SPACE local
#else
#define MATRIX_SPACE global
#endif
#if LONGEST
#define VECTOR_SPACE local
#else
#define VECTOR_SPACE global
#endif
#define HELD_ELEMENTS (HELD * (HELD + 1))

#if HELD
typedef uint Offset;
#else
typedef size_t Offset;
#endif

typedef struct {
  MATRIX_SPACE const T* first;
  Offset row, column;
} Matrix;

CLKIT_INLINE Matrix matrix_of(global const T* a, Steps steps, size_t matrix, uint rows, uint columns,
                              local T* room) {
  a += place_of(steps, matrix, 0, 0);
#if HELD
  FOR_OWN(i, 0, rows) {
    T row[HELD];
    FOR_EACH(j, HELD) row[j] = j < columns ? a[i * steps.row + j * steps.column] : 0;
    FOR_EACH(j, HELD) room[j * (HELD + 1) + i] = row[j];
  }
  synchronize();
  return (Matrix){room, 1, HELD + 1};
#else
  (void)rows, (void)columns, (void)room;
  return (Matrix){a, steps.row, steps.column};
#endif
}
CLKIT_INLINE Matrix transposed(Matrix a) { return (Matrix){a.first, a.column, a.row}; }
CLKIT_INLINE T at(Matrix a, Offset i, Offset j) { return a.first[i * a.row + j * a.column]; }

// A GPU substitutes STEPS columns at a time, and so waits less for memory.
#define HAS_WARPS (CLKIT_NVIDIA_SM > 0 && GROUP >= 32)
#if GROUP == 1
#define STEPS 1
#elif ON_CPU || HELD
#define STEPS 2
#else
#define STEPS (HAS_WARPS ? 32 : 8)
#endif
#define PLACE(step) (is_upper ? n - 1 - min(done + (step), n - 1) : min(done + (step), n - 1))
#define FOR_STEPS(p, steps) CLKIT_UNROLL for (uint p = 0; p < (steps); ++p)
#define MOST_VECTORS 2
#define FOR_VECTORS(v) CLKIT_UNROLL for (uint v = 0; v < MOST_VECTORS; ++v) if (v < count)

// These two find the unknowns of a block of columns, which follows the first `done`.
CLKIT_INLINE void solve_alone(Matrix a, uint n, uint done, bool is_upper, bool is_unit, VECTOR_SPACE T* x,
                              uint count) {
  for (uint v = 0; v < (clkit_local_id() == 0 ? count : 0); ++v, x += n) {
    T known[STEPS];
    FOR_STEPS(p, STEPS) {
      known[p] = x[PLACE(p)];
      FOR_STEPS(q, p) known[p] -= at(a, PLACE(p), PLACE(q)) * known[q];
      if (!is_unit) known[p] /= at(a, PLACE(p), PLACE(p));
    }
    FOR_STEPS(p, STEPS) if (done + p < n) x[PLACE(p)] = known[p];
  }
}

#if HAS_WARPS
#define WARP_STEPS (HELD ? HELD : CLKIT_WARP)

// A lane's row of a block on the diagonal.
typedef struct {
  T elements[WARP_STEPS], reciprocal;  // of the one on the diagonal
} BlockRow;

CLKIT_INLINE BlockRow block_row(Matrix a, uint n, uint done, bool is_upper, bool is_unit) {
  const uint i = PLACE(clkit_lane());
  BlockRow row;
  row.reciprocal = is_unit ? 1 : 1 / at(a, i, i);
  FOR_STEPS(p, WARP_STEPS) row.elements[p] = at(a, i, PLACE(p));
  return row;
}

CLKIT_INLINE void solve_in_lanes(const BlockRow* row, uint rows_left, T* own, uint count) {
  FOR_STEPS(p, WARP_STEPS) {
    if (p + 1 >= rows_left) continue;
    FOR_VECTORS(v) {
      const T known = clkit_shuffle(own[v] * row->reciprocal, p);
      if (clkit_lane() > p) own[v] -= row->elements[p] * known;
    }
  }
  FOR_VECTORS(v) own[v] *= row->reciprocal;
}

CLKIT_INLINE void solve_by_warp(Matrix a, uint n, uint done, bool is_upper, bool is_unit, VECTOR_SPACE T* x,
                                uint count) {
  if (clkit_warp() > 0) return;
  const uint lane = clkit_lane(), i = PLACE(lane);
  const BlockRow row = block_row(a, n, done, is_upper, is_unit);
  T own[MOST_VECTORS];
  FOR_VECTORS(v) own[v] = x[v * n + i];
  solve_in_lanes(&row, n - done, own, count);
  clkit_warp_barrier();
  FOR_VECTORS(v) if (done + lane < n) x[v * n + i] = own[v];
}
#endif

#if SHARED
// A warp follows the unknowns before its block as they are published, and then publishes its own.
CLKIT_INLINE void solve_in_turn(const Crew* crew, Matrix a, uint n, uint done, bool is_upper, bool is_unit,
                                global const T* x, uint count) {
  const uint lane = clkit_lane(), i = PLACE(lane), before = done;
  const BlockRow last = block_row(a, n, done, is_upper, is_unit);
  T own[MOST_VECTORS];
  FOR_VECTORS(v) own[v] = x[v * n + i];
  for (done = 0; done < before; done += STEPS) {
    T row[STEPS];
    FOR_STEPS(p, STEPS) row[p] = at(a, i, is_upper ? n - 1 - done - p : done + p);
    Bits known[MOST_VECTORS];
    for (bool waits = true; waits;) {
      waits = false;
      FOR_VECTORS(v) known[v] = crew->places[v * n + PLACE(lane)];
      FOR_VECTORS(v) waits |= known[v] == PENDING;
    }
    FOR_STEPS(p, STEPS) FOR_VECTORS(v) own[v] -= row[p] * clkit_shuffle(number_of(known[v]), p);
  }
  // Repeats of the last row fill its block, which spares the steps a branch.
  solve_in_lanes(&last, STEPS, own, count);
  FOR_VECTORS(v) if (done + lane < n) publish(crew->places + v * n + i, own[v]);
}
#endif

#if GROUP == 1
// Where rows are dense, a CPU takes each unknown from a product of vectors.
CLKIT_INLINE void solve_by_rows(Matrix a, uint n, bool is_upper, bool is_unit, VECTOR_SPACE T* x,
                                uint count) {
  for (uint done = 0; done < n; ++done) {
    const Offset i = PLACE(0);
    T sum[MOST_VECTORS] = {0};
    FOR_OWN(j, is_upper ? i + 1 : 0, is_upper ? n : i) {
      IN_ANY_ORDER
      FOR_VECTORS(v) sum[v] += a.first[i * a.row + j] * x[v * (Offset)n + j];
    }
    FOR_VECTORS(v) x[v * (Offset)n + i] = (x[v * (Offset)n + i] - sum[v]) / (is_unit ? 1 : at(a, i, i));
  }
}
#endif

// x = a^-1 * x, for one triangle of a, and `count` vectors that follow each other.
CLKIT_INLINE void substitute(Crew* crew, Matrix a, uint n, bool is_upper, bool is_unit, VECTOR_SPACE T* x,
                             uint count) {
  synchronize();
#if SHARED
  for (uint done = (clkit_warp() * crew->size + crew->member) * STEPS; done < n; done += crew->size * GROUP)
    solve_in_turn(crew, a, n, done, is_upper, is_unit, x, count);
  return collect(crew, x, count * n);
#endif
  (void)crew;
#if GROUP == 1
  if (a.column == 1) return solve_by_rows(a, n, is_upper, is_unit, x, count);
#endif
#if HAS_WARPS && HELD
  // For one vector a warp would cost small_qr more than it saves. The loop runs once, but keeps the compiler
  // from holding the rows in registers between calls.
  if (count > 1) {
    for (uint done = 0; done < n; done += HELD) {
      solve_by_warp(a, n, done, is_upper, is_unit, x, count);
      synchronize();
    }
    return;
  }
#endif
  for (uint done = 0; done < n; done += STEPS) {
#if HAS_WARPS && !HELD
    solve_by_warp(a, n, done, is_upper, is_unit, x, count);
#else
    solve_alone(a, n, done, is_upper, is_unit, x, count);
#endif
    synchronize();
    T known[MOST_VECTORS][STEPS];
    FOR_VECTORS(v) FOR_STEPS(p, STEPS) known[v][p] = x[v * n + PLACE(p)];
    const uint rest = sub_sat(n, done + STEPS);
    FOR_OWN(i, is_upper ? 0 : n - rest, is_upper ? rest : n) {
      T row[STEPS];
      FOR_STEPS(p, STEPS) row[p] = at(a, i, is_upper ? n - 1 - done - p : done + p);
      FOR_VECTORS(v) {
        T value = x[(Offset)v * n + i];
        FOR_STEPS(p, STEPS) value -= row[p] * known[v][p];
        x[(Offset)v * n + i] = value;
      }
    }
    synchronize();
  }
}
