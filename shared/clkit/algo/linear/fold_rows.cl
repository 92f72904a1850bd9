// The R of a tall [a b] of up to WIDTH columns, which is read once and not copied. A group holds a block of
// rows in registers, and reflections fold it into the group's triangle, which starts as zeros. A team has
// COLUMNS of the columns, and each of its work-items BYTES of each.
// Interface: 1
// Example defines: T=float GROUP=64 WIDTH=80 COLUMNS=5 BYTES=32
// Example defines: CLKIT_NVIDIA_SM=90 T=double GROUP=64 WIDTH=10 COLUMNS=5 BYTES=128

#include <clkit/algo/linear/reflection.h>

#define TEAMS (WIDTH / COLUMNS)
#define TEAM (GROUP / TEAMS)
#define ROWS (BYTES / sizeof(T))
#define IN_VECTOR (16 / sizeof(T))
#define FOR_COLUMNS(h, j) UNROLLED for (uint h = 0, j = team; h < COLUMNS; ++h, j += TEAMS)
// Row k of this work-item's column h of the triangle.
#define IN_R(k, h) r[(h)*TEAMS * of_r.column + (k)]

#if TEAMS * COLUMNS != WIDTH || TEAM * TEAMS != GROUP || (TEAM & (TEAM - 1))
#error "WIDTH / COLUMNS teams must fill the group, and each be a power of two"
#endif

typedef struct __attribute__((aligned(16))) {
  T elements[IN_VECTOR];
} Piece;

// What the team of a step's column tells the others.
typedef struct {
  Piece pieces[ROWS / IN_VECTOR][TEAM];
  T squares, top;
} Pivot;

// Each matrix has `groups`, which take `run` rows each, and write their triangles one below the other.
kernel CLKIT_GROUP(GROUP, 1) void fold_rows(global const T* a, Steps of_a, uint n, global const T* b,
                                            Steps of_b, uint columns, uint m, uint run, uint groups,
                                            global T* r, Steps of_r) {
  CLKIT_GROUP_SCRATCH(scratch);
  local Pivot pivot;
  const size_t matrix = get_group_id(0) / groups;
  const uint own = get_group_id(0) % groups, rank = clkit_local_id() % TEAM, team = clkit_local_id() / TEAM;
  const uint begin = own * run, end = min(begin + run, m);
  r += place_of(of_r, matrix, own * columns, team);
  FOR_COLUMNS(h, j) FOR_TEAM(k, 0, j < columns ? columns : 0, TEAM) IN_R(k, h) = 0;

  // Each column is scaled by a power of two that suits its largest so far, so no product leaves the range.
  uint keys[COLUMNS] = {0};
  for (uint first = begin; first < end; first += ROWS * TEAM) {
    T held[COLUMNS][ROWS], next_tops[COLUMNS];
    FOR_COLUMNS(h, j) {
      global const T* from = j < n ? a + place_of(of_a, matrix, first + rank, j)
                                   : b + place_of(of_b, matrix, first + rank, j - n);
      const long step = TEAM * (j < n ? of_a.row : of_b.row);
      const int left = j < columns ? end - first - rank : 0;
      FOR_EACH(i, ROWS) held[h][i] = (int)(i * TEAM) < left ? from[i * step] : 0;
    }
    synchronize();
    FOR_COLUMNS(h, j) {
      const T old_unit = unit_for(magnitude_of(keys[h]));
      FOR_EACH(i, ROWS) keys[h] = max(keys[h], magnitude_key(held[h][i]));
      keys[h] = clkit_team_max(keys[h], TEAM, scratch);
      const T unit = unit_for(magnitude_of(keys[h]));
      FOR_EACH(i, ROWS) held[h][i] *= unit;
      FOR_TEAM(k, 0, j < columns && first > begin && unit != old_unit ? j + 1 : 0, TEAM)
      IN_R(k, h) *= unit / old_unit;
    }
    synchronize();
    FOR_COLUMNS(h, j) next_tops[h] = j < columns ? IN_R(0, h) : 0;

    // In each stage, a team's columns before its `stage`th are finished.
    FOR_EACH(stage, COLUMNS) {
#pragma unroll 1
      for (uint k = stage * TEAMS; k < min((stage + 1) * TEAMS, columns); ++k) {
#define FOR_UNFINISHED(h, j) FOR_COLUMNS(h, j) if (h >= stage)
#define IN_PIVOT(i) pivot.pieces[i / IN_VECTOR][rank].elements[i % IN_VECTOR]
        T tops[COLUMNS], v[ROWS], sums[COLUMNS];
        FOR_UNFINISHED(h, j) tops[h] = next_tops[h], next_tops[h] = j < columns && k < j ? IN_R(k + 1, h) : 0;
        const bool is_pivot = stage * TEAMS + team == k;
        if (is_pivot) FOR_EACH(i, ROWS) IN_PIVOT(i) = held[stage][i];
        clkit_group_barrier();

        FOR_EACH(i, ROWS) v[i] = IN_PIVOT(i);
        FOR_UNFINISHED(h, j) {
          T halves[2] = {0};
          FOR_EACH(i, ROWS) halves[i % 2] += v[i] * held[h][i];
          sums[h] = halves[0] + halves[1];
        }
        FOR_UNFINISHED(h, j) sums[h] = clkit_team_sum(sums[h], TEAM, scratch);
        if (is_pivot && rank == 0) pivot.squares = sums[stage], pivot.top = tops[stage];
        synchronize();

        const T first_top = pivot.top;
        const Reflection made = reflection_of(first_top, pivot.squares);
        FOR_UNFINISHED(h, j) {
          const T multiple = multiple_for(made, tops[h], sums[h]);
          FOR_EACH(i, ROWS) held[h][i] += multiple * v[i];
          if (rank == 0 && j >= k && j < columns)
            IN_R(k, h) = j == k ? made.diagonal : reflected_top(made, first_top, tops[h], sums[h]);
        }
      }
    }
  }

  synchronize();
  FOR_COLUMNS(h, j) {
    const T per_unit = 1 / unit_for(magnitude_of(keys[h]));
    FOR_TEAM(k, 0, j < columns ? j + 1 : 0, TEAM) IN_R(k, h) *= per_unit;
  }
}
