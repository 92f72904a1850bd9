#pragma once

#include <cstdint>
#include <vector>

/// Corner c of a cell lies at (c & 1, c >> 1 & 1, c >> 2). An edge is its lower corner times 4, plus its
/// axis. As in cubes.cl.
struct Case {
  int32_t triangles;
  uint32_t edges[5];  // a byte for each of a triangle's three, anticlockwise as seen from outside
};

/// The triangles for each of the 256 sets of corners that can be inside, derived from the cube's geometry.
std::vector<Case> derive_cases();
