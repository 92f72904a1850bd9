// One rank's block of the field. A layer of ghost cells surrounds it, and holds the neighbours' cells.
// Example defines: LANES=4 PLANES=8
// Example defines: LANES=16 PLANES=1

// A cell must get the same bits whichever kernel computes it, so no compiler may fuse these operations.
#pragma OPENCL FP_CONTRACT OFF
#define DIFFUSE(rate, centre, west, east, south, north, below, above) \
  ((centre) + (rate) * ((((west) + (east)) + ((south) + (north)) + ((below) + (above))) - 6 * (centre)))

typedef CLKIT_JOIN(float, LANES) Lanes;
#define load_lanes CLKIT_JOIN(vload, LANES)

constant float lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

// Where the cells are in a buffer. The same in storage.hpp.
typedef struct {
  int nx, ny, nz;
  int first, row, plane;  // the index of cell (0, 0, 0), and the steps in y and in z
} Storage;

// A layer of cells in a buffer, and where it is in the halo buffer. The same in halo.hpp.
typedef struct {
  int first, outward;  // the index of its first cell, and the step from a cell to its ghost
  int columns, column_step, rows, row_step;
  int offset;
} Face;

// Each work-item takes LANES cells of a row, and carries them up through PLANES planes, so that the
// cells below and above come from registers.
kernel void update_block(Storage block, float rate, global const float* restrict now,
                         global float* restrict next) {
  const int y = get_global_id(1), first_z = get_global_id(2) * PLANES;
  if (y >= block.ny) return;

  for (int x = get_global_id(0) * LANES; x < block.nx; x += get_global_size(0) * LANES) {
    int cell = block.first + x + y * block.row + first_z * block.plane;
    Lanes below = *(global const Lanes*)(now + cell - block.plane),
          centre = *(global const Lanes*)(now + cell);
    for (int z = 0; z < PLANES && first_z + z < block.nz; ++z, cell += block.plane) {
      const Lanes above = *(global const Lanes*)(now + cell + block.plane);
      const Lanes south = *(global const Lanes*)(now + cell - block.row);
      const Lanes north = *(global const Lanes*)(now + cell + block.row);
      const Lanes west = load_lanes(0, now + cell - 1), east = load_lanes(0, now + cell + 1);
      const Lanes value = DIFFUSE(rate, centre, west, east, south, north, below, above);
      // Lanes past the end of the row are outside, which is 0 until a neighbour's halo arrives.
      *(global Lanes*)(next + cell) = load_lanes(0, lane_numbers) < (float)(block.nx - x) ? value : (Lanes)0;
      below = centre;
      centre = above;
    }
  }
}

// The range of the last two kernels is the cells of the largest face, by the faces.
CLKIT_INLINE int cell_of(Face face, int index) {
  return face.first + index % face.columns * face.column_step + index / face.columns * face.row_step;
}

// Computes the outermost cells ahead of update_block, straight into the buffer that is sent.
kernel void update_faces(Storage block, float rate, global const float* now, global const Face* faces,
                         global float* outgoing) {
  const Face face = faces[get_global_id(1)];
  const int index = get_global_id(0);
  if (index >= face.columns * face.rows) return;
  global const float* cell = now + cell_of(face, index);
  outgoing[face.offset + index] = DIFFUSE(rate, cell[0], cell[-1], cell[1], cell[-block.row], cell[block.row],
                                          cell[-block.plane], cell[block.plane]);
}

kernel void fill_ghosts(global const Face* faces, global const float* incoming, global float* field) {
  const Face face = faces[get_global_id(1)];
  const int index = get_global_id(0);
  if (index < face.columns * face.rows)
    field[cell_of(face, index) + face.outward] = incoming[face.offset + index];
}
