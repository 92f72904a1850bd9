// Joins pairs of solved nodes, after Cuppen (1981) and Gu and Eisenstat (1995). In its children's vectors, a
// symmetric node is diag(poles) + z * z'. A bidiagonal one is diag(poles) with z' as its row `head`, whose
// pole is 0. Either way its values x solve the secular equation
//
//     1 + the sum of z[i]^2 / gap(poles[i], x) = 0,
//
// one above each pole. No slot moves: its pole gives way to that root.
// Interface: 1
// Example defines: T=float GROUP=32 SYMMETRIC=1
// Example defines: T=double GROUP=1 SYMMETRIC=0

#include <clkit/algo/linear/bands.h>

#define MOST_ITERATIONS 100

CLKIT_DEFINE_OPERATOR(product, T, a* b, 1)

CLKIT_INLINE T gap(T pole, T x) { return SYMMETRIC ? pole - x : (pole - x) * (pole + x); }

// A node's arrays, with an element for each slot. A z of 0 says that the slot is solved as it is. A root is
// kept as its gap from the nearer pole, since it may differ from that by far less than a rounding error.
typedef struct {
  global T *values, *poles, *z, *fitted_z, *origins, *offsets, *cosines, *sines;
  global uint *order, *kept, *dropped, *turns;
  uint head;
} Node;

CLKIT_INLINE Node node_at(Level level, size_t start, global T* numbers, global uint* places) {
  numbers += start, places += start;
  const ulong n = level.slots;
  return (Node){numbers,
                numbers + n,
                numbers + 2 * n,
                numbers + 3 * n,
                numbers + 4 * n,
                numbers + 5 * n,
                numbers + 6 * n,
                numbers + 7 * n,
                places,
                places + n,
                places + 2 * n,
                places + 3 * n,
                SYMMETRIC ? UINT_MAX : level.size / 2 - 1};
}

// Rotates two slots' vectors so that one of them has all their z.
CLKIT_INLINE Rotation add_turn(Node node, uint number, uint kept, T* z, uint dropped, T dropped_z) {
  const Rotation by = rotation_of(z, dropped_z);
  node.cosines[number] = by.cosine, node.sines[number] = by.sine;
  node.kept[number] = kept, node.dropped[number] = dropped;
  node.z[dropped] = 0;
  return by;
}

// Goes up the poles, and sets aside each whose z is negligible, or that a rotation can make so.
CLKIT_INLINE void set_aside(Node node, uint size, T tolerance, T least_z) {
  uint turns = 0, last = UINT_MAX;
  T last_pole = 0, last_z = 0;
  for (uint i = 0; i < size; ++i) {
    const uint slot = node.order[i];
    T pole = node.origins[i], z = node.offsets[i];
    if (slot != node.head && fabs(z) <= least_z) {
      node.z[slot] = 0;
    } else if (SYMMETRIC ? false : slot != node.head && pole <= tolerance) {
      add_turn(node, turns++, last, &last_z, slot, z);
      node.z[last] = last_z, node.poles[slot] = 0;
    } else {
      const T distance = pole - last_pole;
      if (last != UINT_MAX && last != node.head &&
          fabs(distance * z * last_z) <= tolerance * (z * z + last_z * last_z)) {
        const T sine = add_turn(node, turns++, slot, &z, last, last_z).sine, moved = sine * sine * distance;
        node.poles[last] = last_pole + moved;
        node.poles[slot] = pole -= moved, node.z[slot] = z;
      }
      last = slot, last_pole = pole, last_z = z;
    }
  }
  *node.turns = turns;
  if (SYMMETRIC ? false : fabs(node.z[node.head]) <= tolerance)
    node.z[node.head] = last == node.head ? 0 : tolerance;
}

// A group takes a node. The kernels after this give one to each slot.
kernel CLKIT_GROUP(GROUP, 1) void deflate(Level level, global T* numbers, global uint* places,
                                          global const T* bands, global const T* vectors) {
  CLKIT_GROUP_SCRATCH(scratch);
  const uint size = level.size, upper = size / 2;
  const size_t start = get_group_id(0) * size, middle = start + upper;
  const Node node = node_at(level, start, numbers, places);
  const bool is_joined = middle % level.padded < level.n;
  const T beside = is_joined ? bands[2 * middle - 1] : 0, root = sqrt(fabs(beside));
  const T of_upper = SYMMETRIC ? root : is_joined ? bands[2 * middle - 2] : 0;
  const T of_lower = SYMMETRIC ? copysign(root, beside) : beside;

  T largest = fmax(fmax(fabs(beside), fabs(of_upper)), 1);
  FOR_OWN(i, 0, size) {
    const T pole = node.poles[i] = node.values[i];
    const T z = node.z[i] = i < upper ? of_upper * vectors[vector_at(level, 0, i) + middle - 1]
                                      : of_lower * vectors[vector_at(level, 0, i - upper) + middle];
    uint rank = 0;
    for (Index j = 0; j < size; ++j) rank += (node.values[j] < pole) | ((node.values[j] == pole) & (j < i));
#if !SYMMETRIC
    const T of_head = node.values[node.head];
    rank = i == node.head ? 0 : rank + ((pole < of_head) | ((pole == of_head) & (i < node.head)));
#endif
    node.order[rank] = i, node.origins[rank] = pole, node.offsets[rank] = z;
    largest = fmax(largest, fabs(pole));
  }
  const T tolerance = clkit_group_max(largest, scratch) * EPSILON;
  synchronize();
  if (clkit_local_id() == 0)
    set_aside(node, size, tolerance, SYMMETRIC ? tolerance / fmax(root, tolerance) : tolerance);
}

#define OWN_NODE node_at(level, get_group_id(0) - own, numbers, places)

// The root lies a `share` of the way from its origin to the other pole. Each step fits one pole to each
// side's terms, with their value and slope (Li, 1993), and bisects if that leads astray.
kernel CLKIT_GROUP(GROUP, 1) void find_roots(Level level, global T* numbers, global uint* places) {
  CLKIT_GROUP_SCRATCH(scratch);
  const uint own = get_group_id(0) % level.size;
  const Node node = OWN_NODE;
  const T pole = node.poles[own];
  T next = INFINITY, squares = 0;
  FOR_OWN(i, 0, level.size) {
    IN_ANY_ORDER
    const T candidate = node.z[i] != 0 && node.poles[i] > pole ? node.poles[i] : INFINITY;
    next = candidate < next ? candidate : next;
    squares += node.z[i] * node.z[i];
  }
  next = clkit_group_min(next, scratch), squares = clkit_group_sum(squares, scratch);

  T origin = pole, span = next == INFINITY ? 2 * squares : gap(next, pole), share = 0.5f, least = 0, most = 1;
  bool is_found = node.z[own] == 0;
  for (uint iteration = 0; !is_found && iteration < MOST_ITERATIONS; ++iteration) {
    const T offset = share * span;
    const T to_lower = span > 0 ? -offset : span - offset, to_upper = span > 0 ? span - offset : -offset;
    T lower = 0, upper = 0, lower_weight = 0, upper_weight = 0;
    FOR_OWN(i, 0, level.size) {
      const T z = node.z[i], ratio = z / (z == 0 ? 1 : gap(node.poles[i], origin) - offset);
      const bool is_lower = node.poles[i] <= pole;
      const T term = z * ratio, part = ratio * (is_lower ? to_lower : to_upper), weight = part * part;
      {
        IN_ANY_ORDER
        lower += is_lower ? term : 0, lower_weight += is_lower ? weight : 0;
        upper += is_lower ? 0 : term, upper_weight += is_lower ? 0 : weight;
      }
    }
    lower = clkit_group_sum(lower, scratch), lower_weight = clkit_group_sum(lower_weight, scratch);
    upper = clkit_group_sum(upper, scratch), upper_weight = clkit_group_sum(upper_weight, scratch);

    const T value = 1 + lower + upper, rest = value - lower_weight / to_lower - upper_weight / to_upper;
    if (iteration == 0 && value < 0 && next != INFINITY) origin = next, span = -span;
    if ((value > 0) == (span > 0)) {
      most = share;
    } else {
      least = share;
    }
    const T near = span > 0 ? lower_weight : upper_weight, far = span > 0 ? upper_weight : lower_weight;
    const T a = rest * span, b = a + near + far,
            spread = sqrt((a - near + far) * (a - near + far) + 4 * near * far);
    const T guess = b > 0 ? 2 * near / (b + spread) : (b - spread) / (2 * a);
    is_found = fabs(value) <= EPSILON * (1 + upper - lower) ||
               fmin(fabs(guess - share), most - least) <= 2 * EPSILON * share;
    share = guess > least && guess < most ? guess : is_found ? share : (least + most) / 2;
  }
  if (clkit_local_id() > 0) return;
  const T offset = share * span;
  node.origins[own] = origin, node.offsets[own] = offset;
  node.values[own] = node.z[own] == 0 ? pole : SYMMETRIC ? origin + offset : sqrt(origin * origin + offset);
}

// The z for which the roots, as they were found, are exact. Its vectors are therefore orthogonal.
kernel CLKIT_GROUP(GROUP, 1) void fit_z(Level level, global T* numbers, global uint* places) {
  CLKIT_GROUP_SCRATCH(scratch);
  const uint own = get_group_id(0) % level.size;
  const Node node = OWN_NODE;
  const T pole = node.poles[own], z = node.z[own];
  T square = 1;
  FOR_OWN(j, 0, z == 0 ? 0 : level.size) {
    const T to_root = node.offsets[j] - gap(pole, node.origins[j]), to_pole = gap(node.poles[j], pole);
    const T factor = (node.z[j] == 0 ? 1 : to_root) / (node.z[j] == 0 || j == own ? 1 : to_pole);
    {
      IN_ANY_ORDER
      square *= factor;
    }
  }
  square = clkit_group_product(square, scratch);
  if (clkit_local_id() == 0) node.fitted_z[own] = z == 0 ? 0 : copysign(sqrt(fabs(square)), z);
}

// The node's vectors, as combinations of its children's.
kernel CLKIT_GROUP(GROUP, 1) void write_vectors(Level level, global T* numbers, global uint* places,
                                                global T* all_vectors) {
  CLKIT_GROUP_SCRATCH(scratch);
  const uint own = get_group_id(0) % level.size;
  const Node node = OWN_NODE;
  const bool is_root = node.z[own] != 0;
  const T origin = node.origins[own], offset = node.offsets[own], per_value = 1 / node.values[own];
  all_vectors += get_group_id(0) - own;

  for (uint side = 0; side < SIDES; ++side) {
    global T* restrict vector = all_vectors + vector_at(level, side, own);
    T squares = 0;
    FOR_OWN(i, 0, level.size) {
      const T z = node.fitted_z[i], right = z * (offset / (z == 0 ? 1 : gap(node.poles[i], origin) - offset));
      const T left = per_value * (i == node.head ? -offset : node.poles[i] * right);
      const T element = vector[i] = !is_root    ? i == own
                                    : side == 0 ? right
                                                : left,
              square = element * element;
      {
        IN_ANY_ORDER
        squares += square;
      }
    }
    const T factor = 1 / sqrt(clkit_group_sum(squares, scratch));
    FOR_OWN(i, 0, is_root ? level.size : 0) vector[i] *= factor;
    synchronize();

    // A turn towards the head leaves the rows alone, and so the left vectors.
    for (uint turn = clkit_local_id() == 0 ? *node.turns : 0; turn-- > 0;) {
      const uint kept = node.kept[turn], dropped = node.dropped[turn];
      if (side == 1 && kept == node.head) continue;
      T x = vector[kept], y = vector[dropped];
      rotate_pair(&x, &y, (Rotation){node.cosines[turn], -node.sines[turn]});
      vector[kept] = x, vector[dropped] = y;
    }
  }
}
