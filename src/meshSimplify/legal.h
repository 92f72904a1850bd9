// Whether an edge may collapse.
#pragma once

#include "surface.h"

#define THINNEST 0.02f  // the fatness below which a collapse may not make a triangle much thinner

CLKIT_INLINE bool are_neighbours(Surface surface, uint a, uint b) {
  FOR_EACH_CORNER(corner, surface, a) {
    if (holds(others(surface, corner), b)) return true;
  }
  return false;
}

CLKIT_INLINE bool has_triangle(Surface surface, uint vertex, uint2 base) {
  FOR_EACH_CORNER(corner, surface, vertex) {
    if (holds(others(surface, corner), base.x) && holds(others(surface, corner), base.y)) return true;
  }
  return false;
}

// The number of triangles that go with the edge, or 0 if its collapse would pinch the surface, close
// a hole or remove a whole piece. In the main, its ends may have no neighbour in common but the tips
// of those triangles.
CLKIT_INLINE uint triangles_removed(Surface surface, uint a, uint b) {
  uint2 tips = NONE;
  uint count = 0;
  FOR_EACH_CORNER(corner, surface, a) {
    const uint2 base = others(surface, corner);
    if (!holds(base, b)) continue;
    tips = (uint2)(base.x == b ? base.y : base.x, tips.x);
    ++count;
  }
  if (count > 2) return 0;
  if (count == 1 && triangles_on_edge(surface, a, tips.x) != 2 && triangles_on_edge(surface, b, tips.x) != 2)
    return 0;
  if (count == 2 && surface.vertices[a].on_border && surface.vertices[b].on_border) return 0;
  if (count == 2 && has_triangle(surface, a, tips) && has_triangle(surface, b, tips)) return 0;

  FOR_EACH_CORNER(corner, surface, a) {
    const uint2 base = others(surface, corner);
    if (base.x != b && !holds(tips, base.x) && are_neighbours(surface, b, base.x)) return 0;
    if (base.y != b && !holds(tips, base.y) && are_neighbours(surface, b, base.y)) return 0;
  }
  return count;
}

// Whether the triangles that `vertex` keeps stay sound when it moves to `target`. Each is compared
// with its facing in the input, for many small turns could add up to a flip.
CLKIT_INLINE bool can_move(Surface surface, uint vertex, uint partner, float3 target, float least_cosine) {
  const float3 position = position_of(surface, vertex);
  if (all(position == target)) return true;
  FOR_EACH_CORNER(corner, surface, vertex) {
    if (holds(others(surface, corner), partner)) continue;
    const float3 facing = convert_float3(triangle_of(surface, corner)->facing.xyz) / 127;
    if (dot(normalize(area_normal(surface, corner, target)), facing) < least_cosine * dot(facing, facing))
      return false;
    const float new_fatness = fatness(surface, corner, target);
    if (new_fatness < THINNEST && 2 * new_fatness < fatness(surface, corner, position)) return false;
  }
  return true;
}
