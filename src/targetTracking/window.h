// Planes of SIDE x SIDE cells, one after the other.
#pragma once

CLKIT_INLINE int2 own_cell(void) { return (int2)((int)get_global_id(0), (int)get_global_id(1)); }

CLKIT_INLINE int index_of(int plane, int2 cell) { return (plane * SIDE + cell.y) * SIDE + cell.x; }

// From the middle of the plane to the centre of a cell, along one axis.
CLKIT_INLINE float from_middle(int cell) { return cell - (SIDE - 1) / 2.0f; }
