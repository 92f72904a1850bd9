#pragma once

#include <clkit/io/triangle_mesh.hpp>

struct Edge {
  uint32_t a, b;
  uint32_t triangles;
};

std::vector<Edge> edges_of(const clkit::Mesh& mesh);

struct Topology {
  size_t pieces = 0, borders = 0;
  size_t branching_edges = 0;  // with more than two triangles
  int64_t euler = 0;           // vertices - edges + triangles: 2 for a ball, less for each handle and hole
};

Topology topology_of(const clkit::Mesh& mesh);
std::string describe(const Topology& topology);
