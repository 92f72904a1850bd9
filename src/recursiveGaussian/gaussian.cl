// A weight of residue * pole^n needs no window: keep a state, multiply it by the pole at each step, and
// add the new value. One sweep in each direction covers the two halves of the bell.
//
// The planes' sides are multiples of SEGMENT. The ranges are exact, and their last dimension is the plane.
//
// Example defines: SEGMENT=32

// Two complex numbers: both real parts, then both imaginary parts.
typedef float4 Pair;

typedef struct {
  Pair pole, residue, settled, leap;
} Filter;

CLKIT_INLINE Pair multiply_add(Pair a, Pair b, Pair c) {
  return (Pair)(a.lo * b.lo + (c.lo - a.hi * b.hi), a.lo * b.hi + (c.hi + a.hi * b.lo));
}

CLKIT_INLINE Pair advance(Filter filter, Pair state, float value) {
  return multiply_add(filter.pole, state, (Pair)(value, value, -0.0f, -0.0f));  // adding -0 costs nothing
}

CLKIT_INLINE float add_response(Filter filter, Pair state, float sum) {
  const Pair residue = filter.residue;
  return sum + residue.x * state.x + residue.y * state.y - residue.z * state.z - residue.w * state.w;
}

// Both sweeps count the value itself, so one of those shares is taken off.
CLKIT_INLINE float without_own_share(Filter filter, float value) {
  return -(filter.residue.x + filter.residue.y) * value;
}

// A work-item for each whole line: `length` values, `step` apart.
kernel void blur_lines(global const float* restrict in, global float* restrict out, Filter filter, int length,
                       int step, int line_step) {
  const size_t start = get_global_id(1) * get_global_size(0) * length + get_global_id(0) * line_step;
  in += start;
  out += start;

  Pair state = filter.settled * in[0];
  for (int i = 0; i < length * step; i += step) {
    state = advance(filter, state, in[i]);
    out[i] = add_response(filter, state, without_own_share(filter, in[i]));
  }
  state = filter.settled * in[(length - 1) * step];
  for (int i = (length - 1) * step; i >= 0; i -= step) {
    state = advance(filter, state, in[i]);
    out[i] = add_response(filter, state, out[i]);
  }
}

// The other kernels cut the planes into square tiles that run side by side (Nehab et al., 2011). The
// recurrence is linear, so a line's segment within a tile needs only the two states that enter it.
// A group takes a tile, and a work-item one of its columns or rows.
typedef struct {
  Pair forward, backward;
} States;

// Which segment of which line a work-item has.
typedef struct {
  int line, lines, segment, segments;
} Place;

CLKIT_INLINE Place column_place(void) {
  return (Place){get_global_id(0), get_global_size(0), get_group_id(1), get_num_groups(1)};
}

CLKIT_INLINE Place row_place(void) {
  return (Place){get_group_id(1) * SEGMENT + get_local_id(0), get_num_groups(1) * SEGMENT, get_group_id(0),
                 get_num_groups(0)};
}

CLKIT_INLINE size_t number_of(Place place) {
  return (get_global_id(2) * place.segments + place.segment) * place.lines + place.line;
}

CLKIT_INLINE size_t column_start(void) {
  return (number_of(column_place()) - get_global_id(0)) * SEGMENT + get_global_id(0);
}

CLKIT_INLINE void load_column(global const float* in, float values[SEGMENT]) {
  in += column_start();
#pragma unroll
  for (int i = 0; i < SEGMENT; ++i) values[i] = in[i * get_global_size(0)];
}

// Past an end of the line its last value goes on for ever, and the state has settled.
CLKIT_INLINE States with_edges(States states, Filter filter, Place place, const float values[SEGMENT]) {
  if (place.segment == 0) states.forward = filter.settled * values[0];
  if (place.segment == place.segments - 1) states.backward = filter.settled * values[SEGMENT - 1];
  return states;
}

// Notes the states that would leave a segment, if none came from the other segments.
CLKIT_INLINE void summarise(Filter filter, Place place, const float values[SEGMENT], global States* all) {
  States states = with_edges((States){0, 0}, filter, place, values);
#pragma unroll
  for (int i = 0; i < SEGMENT; ++i) {
    states.forward = advance(filter, states.forward, values[i]);
    states.backward = advance(filter, states.backward, values[SEGMENT - 1 - i]);
  }
  all[number_of(place)] = states;
}

// The odd length spreads a column over the banks.
typedef struct {
  float rows[SEGMENT][SEGMENT + 1];
} Tile;

// Blurs a segment. Then the group transposes its tile, so a work-item that had a column has a row.
CLKIT_INLINE void blur_and_turn(Filter filter, Place place, global const States* all, float values[SEGMENT],
                                local Tile* tile) {
  const int item = get_local_id(0);
  States states = with_edges(all[number_of(place)], filter, place, values);
  float sums[SEGMENT];
#pragma unroll
  for (int i = 0; i < SEGMENT; ++i) {
    states.forward = advance(filter, states.forward, values[i]);
    sums[i] = add_response(filter, states.forward, without_own_share(filter, values[i]));
  }
#pragma unroll
  for (int i = SEGMENT - 1; i >= 0; --i) {
    states.backward = advance(filter, states.backward, values[i]);
    tile->rows[item][i] = add_response(filter, states.backward, sums[i]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < SEGMENT; ++i) values[i] = tile->rows[i][item];
}

kernel CLKIT_GROUP(SEGMENT, 1) void summarise_columns(global const float* restrict in,
                                                      global States* restrict columns, Filter filter) {
  float values[SEGMENT];
  load_column(in, values);
  summarise(filter, column_place(), values, columns);
}

// Turns the states that leave into those that enter. Two work-items take each line, one in each direction.
kernel void connect(global Pair* states, Filter filter, int segments) {
  enum { BATCH = 8 };  // loads that are under way together
  const int pairs = get_global_size(0);
  const bool backward = get_global_id(0) % 2 == 1;
  states += (get_global_id(1) * segments + (backward ? segments - 1 : 0)) * pairs + get_global_id(0);
  const int step = backward ? -pairs : pairs;

  Pair state = 0;
  for (int first = 0; first < segments; first += BATCH) {
    Pair leaving[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; ++i) leaving[i] = states[min(first + i, segments - 1) * step];
#pragma unroll
    for (int i = 0; i < BATCH; ++i) {
      if (first + i < segments) states[(first + i) * step] = state;
      state = multiply_add(filter.leap, state, leaving[i]);
    }
  }
}

// The blurred columns are not kept: to compute them again costs less than to write them.
kernel CLKIT_GROUP(SEGMENT, 1) void summarise_rows(global const float* restrict in,
                                                   global const States* restrict columns,
                                                   global States* restrict rows, Filter filter) {
  local Tile tile;
  float values[SEGMENT];
  load_column(in, values);
  blur_and_turn(filter, column_place(), columns, values, &tile);
  summarise(filter, row_place(), values, rows);
}

kernel CLKIT_GROUP(SEGMENT, 1) void blur_tiles(global const float* restrict in,
                                               global const States* restrict columns,
                                               global const States* restrict rows, global float* restrict out,
                                               Filter filter) {
  local Tile tile;
  float values[SEGMENT];
  load_column(in, values);
  blur_and_turn(filter, column_place(), columns, values, &tile);
  barrier(CLK_LOCAL_MEM_FENCE);
  blur_and_turn(filter, row_place(), rows, values, &tile);

  out += column_start();
#pragma unroll
  for (int i = 0; i < SEGMENT; ++i) out[i * get_global_size(0)] = values[i];
}
