// The mesh on the device. Each vertex heads a linked list of the corners that use it, so a collapse
// only joins two lists, and nothing is rebuilt between rounds. simplifier.cpp knows the structs' sizes.
#pragma once

#define NONE UINT_MAX

typedef struct {
  float3 position;
  uint first_corner;
  uint valence;  // its living triangles
  uint on_border;
  uint changed_for;  // the round after its last collapse
} Vertex;

// Corner k of triangle t has the number 4 * t + k.
typedef struct {
  uint vertex[3];
  uint alive;
  uint next_corner[3];
  char4 facing;  // its normal in the input, times 127
} Triangle;

typedef struct {
  global Vertex* vertices;
  global Triangle* triangles;
} Surface;

CLKIT_INLINE global Triangle* triangle_of(Surface surface, uint corner) {
  return surface.triangles + corner / 4;
}

CLKIT_INLINE global uint* link_after(Surface surface, uint corner) {
  return &triangle_of(surface, corner)->next_corner[corner % 4];
}

// The triangle's two other vertices, anticlockwise.
CLKIT_INLINE uint2 others(Surface surface, uint corner) {
  global const uint* vertex = triangle_of(surface, corner)->vertex;
  const uint k = corner % 4;
  return (uint2)(vertex[k == 2 ? 0 : k + 1], vertex[k == 0 ? 2 : k - 1]);
}

CLKIT_INLINE bool holds(uint2 pair, uint vertex) { return pair.x == vertex || pair.y == vertex; }

CLKIT_INLINE float3 position_of(Surface surface, uint vertex) { return surface.vertices[vertex].position; }

// The normal, as long as twice the area, if this corner were at `apex`.
CLKIT_INLINE float3 area_normal(Surface surface, uint corner, float3 apex) {
  const uint2 base = others(surface, corner);
  return cross(position_of(surface, base.x) - apex, position_of(surface, base.y) - apex);
}

// The height over the longest side, if this corner were at `apex`: 0 for a line, and 0.87 at best.
CLKIT_INLINE float fatness(Surface surface, uint corner, float3 apex) {
  const uint2 base = others(surface, corner);
  const float3 u = position_of(surface, base.x) - apex, v = position_of(surface, base.y) - apex;
  return fast_length(cross(u, v) / (max(max(dot(u, u), dot(v, v)), dot(u - v, u - v)) + FLT_MIN));
}

#define FOR_EACH_CORNER(corner, surface, vertex)                            \
  for (uint corner = surface.vertices[vertex].first_corner; corner != NONE; \
       corner = *link_after(surface, corner))

// Walks both vertices' lists at once and stops with the shorter, for one may be the hub of thousands.
CLKIT_INLINE uint triangles_on_edge(Surface surface, uint a, uint b) {
  uint corner_a = surface.vertices[a].first_corner, corner_b = surface.vertices[b].first_corner;
  uint seen_from_a = 0, seen_from_b = 0;
  while (corner_a != NONE && corner_b != NONE) {
    seen_from_a += holds(others(surface, corner_a), b);
    seen_from_b += holds(others(surface, corner_b), a);
    corner_a = *link_after(surface, corner_a);
    corner_b = *link_after(surface, corner_b);
  }
  return corner_a == NONE ? seen_from_a : seen_from_b;
}

// A different number for each `value`, with no pattern.
CLKIT_INLINE uint scramble(uint value) {
  value = (value ^ value >> 16) * 0x7feb352du;
  value = (value ^ value >> 15) * 0x846ca68bu;
  return value ^ value >> 16;
}
