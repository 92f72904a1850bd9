// c = a + b for five axes. c is in C order; a and b have any strides, and a stride of 0 broadcasts.
//
// Example defines: T=float

typedef struct {
  ulong of[5];
} Axes;

#define PARAMETERS \
  global const T *a, Axes a_strides, global const T *b, Axes b_strides, global T *c, Axes shape, ulong n

// Reads an element's number as five coordinates, and finds its offsets: x in a, y in b.
ulong2 locate(ulong number, Axes shape, Axes a_strides, Axes b_strides) {
  ulong2 offsets = 0;
  for (int axis = 4; axis >= 0; --axis) {
    offsets += number % shape.of[axis] * (ulong2)(a_strides.of[axis], b_strides.of[axis]);
    number /= shape.of[axis];
  }
  return offsets;
}

// The same in 32 bits.
uint2 locate_narrow(uint number, Axes shape, Axes a_strides, Axes b_strides) {
  uint2 offsets = 0;
  for (int axis = 4; axis >= 0; --axis) {
    offsets += number % (uint)shape.of[axis] * (uint2)((uint)a_strides.of[axis], (uint)b_strides.of[axis]);
    number /= (uint)shape.of[axis];
  }
  return offsets;
}

// The mistake: neighbouring work-items differ in an outer axis, so each touches a line of its own.
kernel void add_uncoalesced(PARAMETERS) {
  const ulong id = get_global_id(0), outer = shape.of[0] * shape.of[1];
  if (id >= n) return;
  const ulong number = id % outer * (n / outer) + id / outer;
  const ulong2 at = locate(number, shape, a_strides, b_strides);
  c[number] = a[at.x] + b[at.y];
}

// Neighbouring work-items take neighbouring elements of c.
kernel void add_naive(PARAMETERS) {
  const ulong number = get_global_id(0);
  if (number >= n) return;
  const ulong2 at = locate(number, shape, a_strides, b_strides);
  c[number] = a[at.x] + b[at.y];
}

// A GPU's registers have 32 bits, so 64-bit arithmetic takes several instructions each time.
kernel void add_narrow(PARAMETERS) {
  const uint number = get_global_id(0);
  if (number >= n) return;
  const uint2 at = locate_narrow(number, shape, a_strides, b_strides);
  c[number] = a[at.x] + b[at.y];
}

// Four elements of a row share the divisions, and their eight reads are in flight together.
kernel void add_four(PARAMETERS) {
  const uint length = shape.of[4], items_in_row = (length + 3) / 4;
  const uint row = (uint)get_global_id(0) / items_in_row, column = (uint)get_global_id(0) % items_in_row * 4;
  const uint number = row * length + column, a_step = a_strides.of[4], b_step = b_strides.of[4];
  if (number >= n) return;
  const uint2 at = locate_narrow(number, shape, a_strides, b_strides);

  T sums[4];
  for (uint i = 0; i < 4; ++i) {
    const uint inside = min(i, length - 1 - column);
    sums[i] = a[at.x + inside * a_step] + b[at.y + inside * b_step];
  }
  for (uint i = 0; i < 4; ++i) {
    if (column + i < length) c[number + i] = sums[i];
  }
}
