// The volume is read once, into a bit for each voxel. All else works on words of 32 voxels, and most words
// are dismissed by a few logic operations. Rows are padded to whole words.
//
// A voxel owns the three edges that leave it towards +x, +y and +z, and the cell beyond them. Vertices are
// numbered by voxel and then by axis, so the number of one is its word's first plus a count of bits.

typedef struct {
  int triangles;
  uint edges[5];  // a byte for each of a triangle's three
} Case;

// Eight voxels become a byte.
kernel void classify(global const float4* volume, float level, global uchar* inside, uint bytes) {
  const size_t i = get_global_id(0);
  if (i >= bytes) return;
  const int4 bits = (isgreater(volume[2 * i], (float4)level) & (int4)(1, 2, 4, 8)) |
                    (isgreater(volume[2 * i + 1], (float4)level) & (int4)(16, 32, 64, 128));
  inside[i] = bits.x | bits.y | bits.z | bits.w;
}

typedef struct {
  int x, y, z;  // the size in voxels
  int words;    // in a row
} Grid;

// A word's place: x counts words.
CLKIT_INLINE int3 place_of(Grid grid, uint word) {
  const uint row = word / grid.words;
  return (int3)(word % grid.words, row % grid.y, row / grid.y);
}

// Past the last row or plane that one repeats, so no edge there is crossed.
CLKIT_INLINE uint word_at(Grid grid, int3 place) {
  return (min(place.z, grid.z - 1) * grid.y + min(place.y, grid.y - 1)) * grid.words + place.x;
}

// A mask of those of a word's voxels that lie before the voxel `end` of their row.
CLKIT_INLINE uint before(int end, int word) { return (1ul << clamp(end - 32 * word, 0, 32)) - 1; }

// A word's voxels, and the next one along x for each.
CLKIT_INLINE uint2 load_pair(global const uint* inside, Grid grid, int3 place) {
  const uint word = word_at(grid, place);
  return (uint2)(inside[word], upsample(inside[word + (place.x + 1 < grid.words)], inside[word]) >> 1);
}

// Which voxels of a word have the surface on their edge along x, along y and along z.
CLKIT_INLINE uint3 crossings(global const uint* inside, Grid grid, int3 place) {
  const uint2 pair = load_pair(inside, grid, place);
  const uint3 ends = (uint3)(pair.y, inside[word_at(grid, place + (int3)(0, 1, 0))],
                             inside[word_at(grid, place + (int3)(0, 0, 1))]);
  return (ends ^ pair.x) & (uint3)(before(grid.x - 1, place.x), (uint2)before(grid.x, place.x));
}

CLKIT_INLINE uint count_bits(uint3 masks) {
  return popcount(masks.x) + popcount(masks.y) + popcount(masks.z);
}
CLKIT_INLINE uint lowest_bit(uint mask) { return popcount((mask & -mask) - 1); }

// The 32 cells of a word: a mask for each corner, and one of the cells that the surface passes through.
typedef struct {
  uint8 corners;
  uint active;
} Cells;

CLKIT_INLINE Cells load_cells(global const uint* inside, Grid grid, int3 place) {
  const uint8 corners =
      (uint8)(load_pair(inside, grid, place), load_pair(inside, grid, place + (int3)(0, 1, 0)),
              load_pair(inside, grid, place + (int3)(0, 0, 1)),
              load_pair(inside, grid, place + (int3)(0, 1, 1)));
  const uint4 differ = (corners.lo ^ corners.s0) | (corners.hi ^ corners.s0);
  const uint exist = place.y + 1 < grid.y && place.z + 1 < grid.z ? before(grid.x - 1, place.x) : 0;
  return (Cells){corners, (differ.x | differ.y | differ.z | differ.w) & exist};
}

CLKIT_INLINE uint case_of(Cells cells, uint bit) {
  const uint8 bits = (cells.corners >> bit & 1) << (uint8)(0, 1, 2, 3, 4, 5, 6, 7);
  const uint4 halves = bits.lo | bits.hi;
  return halves.x | halves.y | halves.z | halves.w;
}

// For each word: its crossings, and its numbers of vertices and of triangles. Those two share a ulong, so
// that one scan sums both. An extra 0 at the end becomes the totals.
kernel void count(global const uint* inside, Grid grid, global const Case* cases, global uint4* crossed,
                  global ulong* counts, uint words) {
  const uint word = get_global_id(0);
  if (word == words) counts[word] = 0;
  if (word >= words) return;

  const int3 place = place_of(grid, word);
  const Cells cells = load_cells(inside, grid, place);
  uint triangles = 0;
  for (uint left = cells.active; left != 0; left &= left - 1)
    triangles += cases[case_of(cells, lowest_bit(left))].triangles;

  const uint3 edges = crossings(inside, grid, place);
  counts[word] = upsample(triangles, count_bits(edges));
  if (count_bits(edges) > 0) crossed[word] = (uint4)(edges, 0);
}

// The surface is sparse and uneven, so a work-item for each word would leave most lanes idle. Instead each
// word only names its vertices and triangles, in the places where they belong, and a work-item for each of
// those does the rest. A vertex is named by its word, and its bit times 4 plus its axis.
kernel void name_outputs(global const uint* inside, Grid grid, global const Case* cases,
                         global const ulong* starts, global uint2* vertex_names, global uint2* triangle_names,
                         uint words) {
  const uint word = get_global_id(0);
  if (word >= words || starts[word] == starts[word + 1]) return;
  vertex_names += (uint)starts[word];
  triangle_names += starts[word] >> 32;

  const int3 place = place_of(grid, word);
  const uint3 edges = crossings(inside, grid, place);
  for (uint left = edges.x | edges.y | edges.z; left != 0; left &= left - 1) {
    const uint bit = lowest_bit(left);
    if (edges.x >> bit & 1) *vertex_names++ = (uint2)(word, 4 * bit);
    if (edges.y >> bit & 1) *vertex_names++ = (uint2)(word, 4 * bit + 1);
    if (edges.z >> bit & 1) *vertex_names++ = (uint2)(word, 4 * bit + 2);
  }

  // A triangle is named by its word, and by four bytes: its three edges and its cell's bit.
  const Cells cells = load_cells(inside, grid, place);
  for (uint left = cells.active; left != 0; left &= left - 1) {
    const uint bit = lowest_bit(left);
    global const Case* found = &cases[case_of(cells, bit)];
    for (int i = 0; i < found->triangles; ++i) *triangle_names++ = (uint2)(word, found->edges[i] | bit << 24);
  }
}

// A vertex lies where the line between its edge's two values meets the level.
kernel void make_vertices(global const uint2* names, global const float* volume, float level, Grid grid,
                          global float4* vertices, uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const uint word = names[i].x, bit = names[i].y / 4, axis = names[i].y % 4;
  const int3 place = place_of(grid, word);

  global const float* voxel = volume + 32 * (size_t)word + bit;
  const size_t row = 32 * grid.words, step = axis == 0 ? 1 : axis == 1 ? row : row * grid.y;
  const float share = (level - voxel[0]) / (voxel[step] - voxel[0]);
  vertices[i] = (float4)(32 * place.x + bit + (axis == 0 ? share : 0), place.y + (axis == 1 ? share : 0),
                         place.z + (axis == 2 ? share : 0), 0);
}

kernel void make_triangles(global const uint2* names, global const uint4* crossed, global const ulong* starts,
                           Grid grid, global uint* indices, uint count) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  const uint2 name = names[i];
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    const uint edge = name.y >> 8 * k & 255, corner = edge / 4, axis = edge % 4;
    const uint x = (name.y >> 24) + (corner & 1);  // may be 32, the next word's first
    const uint word = name.x + x / 32 + ((corner >> 1 & 1) + (corner >> 2) * grid.y) * grid.words;

    // Before it come the vertices of earlier voxels, and its own voxel's on earlier axes.
    const uint own = 1u << x % 32, earlier = own - 1;
    const uint3 preceding = earlier | (uint3)(axis > 0 ? own : 0, axis > 1 ? own : 0, 0);
    indices[3 * i + k] = (uint)starts[word] + count_bits(crossed[word].xyz & preceding);
  }
}
