// From a list of indices to the linked surface with its quadrics, and back.

#include "quadric.h"
#include "surface.h"

#define BORDER_WEIGHT 4.0f  // of the plane that holds a border edge in place, for its squared length
#define FLAT 1e-6f          // a triangle thinner than this has no normal that a float can tell

kernel void load(global const float3* positions, uint vertex_count, float scale, global const uint* indices,
                 uint triangle_count, global Vertex* vertices, global Triangle* triangles,
                 global uint* corners) {
  const uint i = get_global_id(0);
  if (i < vertex_count) {
    const Vertex vertex = {scale * positions[i], NONE, 0, false, 0};
    vertices[i] = vertex;
  }
  if (i < triangle_count) {
    triangles[i].alive = true;
    for (uint k = 0; k < 3; ++k) {
      triangles[i].vertex[k] = indices[3 * i + k];
      corners[3 * i + k] = 4 * i + k;
    }
  }
}

// The corners have been sorted by their vertices, which are in `owners`.
kernel void link_corners(global Vertex* vertices, global Triangle* triangles, global const uint* owners,
                         global const uint* corners, uint count) {
  const Surface surface = {vertices, triangles};
  const uint i = get_global_id(0);
  if (i >= count) return;
  if (i == 0 || owners[i - 1] != owners[i]) vertices[owners[i]].first_corner = corners[i];
  *link_after(surface, corners[i]) = i + 1 < count && owners[i + 1] == owners[i] ? corners[i + 1] : NONE;
}

// Adds an upright plane along each of the vertex's edges that has not exactly two triangles.
CLKIT_INLINE Quadric with_border_planes(Surface surface, uint vertex, Quadric quadric) {
  const float3 position = position_of(surface, vertex);
  FOR_EACH_CORNER(corner, surface, vertex) {
    const uint2 ends = others(surface, corner);
    for (int side = 0; side < 2; ++side) {
      const uint end = side == 0 ? ends.x : ends.y;
      if (triangles_on_edge(surface, vertex, end) == 2) continue;
      const float3 edge = position_of(surface, end) - position;
      const float3 outward = normalize(cross(edge, area_normal(surface, corner, position)));
      quadric = add(quadric, plane(outward, BORDER_WEIGHT * dot(edge, edge)));
      surface.vertices[vertex].on_border = true;
    }
  }
  return quadric;
}

// Gives each vertex the planes of its triangles, and each triangle its facing.
kernel void describe(global Vertex* vertices, global Triangle* triangles, uint vertex_count,
                     global Quadric* quadrics) {
  const Surface surface = {vertices, triangles};
  const uint vertex = get_global_id(0);
  if (vertex >= vertex_count) return;
  const float3 position = position_of(surface, vertex);

  Quadric quadric = plane((float3)0, 0);
  float3 overall = 0;
  uint valence = 0, imbalance = 0;
  FOR_EACH_CORNER(corner, surface, vertex) {
    const float3 normal = area_normal(surface, corner, position);
    quadric = add(quadric, plane(normalize(normal), length(normal)));
    overall += normal;
    ++valence;
    // In a closed fan each neighbour comes once first and once second, and no search is needed.
    imbalance += scramble(others(surface, corner).x) - scramble(others(surface, corner).y);
  }
  quadrics[vertex] = imbalance == 0 ? quadric : with_border_planes(surface, vertex, quadric);
  vertices[vertex].valence = valence;

  // A triangle without area faces as its surroundings do.
  FOR_EACH_CORNER(corner, surface, vertex) {
    if (corner % 4 != 0) continue;
    const float3 normal = area_normal(surface, corner, position);
    const bool has_area = fatness(surface, corner, position) > FLAT;
    triangle_of(surface, corner)->facing =
        (char4)(convert_char3_rte(127 * normalize(has_area ? normal : overall)), 0);
  }
}

// A scan turns these flags into the survivors' new numbers, counted from 1.
kernel void flag_survivors(global const Vertex* vertices, uint vertex_count, global const Triangle* triangles,
                           uint triangle_count, global uint* vertex_numbers, global uint* triangle_numbers) {
  const uint i = get_global_id(0);
  if (i < vertex_count) vertex_numbers[i] = vertices[i].valence > 0;
  if (i < triangle_count) triangle_numbers[i] = triangles[i].alive;
}

kernel void store(global const Vertex* vertices, uint vertex_count, global const Triangle* triangles,
                  uint triangle_count, global const uint* vertex_numbers, global const uint* triangle_numbers,
                  float scale, global float3* positions, global uint* indices, global uint* ancestors) {
  const uint i = get_global_id(0);
  if (i < vertex_count && vertices[i].valence > 0)
    positions[vertex_numbers[i] - 1] = vertices[i].position / scale;
  if (i < triangle_count && triangles[i].alive) {
    const uint number = triangle_numbers[i] - 1;
    for (uint k = 0; k < 3; ++k) indices[3 * number + k] = vertex_numbers[triangles[i].vertex[k]] - 1;
    ancestors[number] = i;
  }
}
