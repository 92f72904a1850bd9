#pragma once

#include <clkit/io/triangle_mesh.hpp>

/// How far two surfaces are from each other, as shares of the diagonal of the first one's bounding box.
struct Distance {
  double rms = 0, largest = 0;
};

/// From `samples` seeded points on each surface, spread evenly by area, to the nearest point of the other.
/// It takes fewer where the triangles overlap so much that each point is dear.
Distance distance_between(const clkit::Mesh& original, const clkit::Mesh& other, size_t samples);

std::string describe(const Distance& distance);
