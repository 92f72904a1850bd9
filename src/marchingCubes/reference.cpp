#include "reference.hpp"

#include <clkit/base/text.hpp>
#include <clkit/sample/random.hpp>

#include <array>

clkit::Mesh mesh_on_host(const clkit::Volume& volume, float level, const std::vector<Case>& cases) {
  clkit::Mesh mesh;
  // The vertex on each edge of the last two planes.
  std::vector<uint32_t> numbers(2 * volume.height * volume.width * 3);
  const auto number = [&](size_t x, size_t y, size_t z, size_t axis) -> uint32_t& {
    return numbers[((z % 2 * volume.height + y) * volume.width + x) * 3 + axis];
  };

  const auto add_vertices = [&](size_t x, size_t y, size_t z) {
    const bool has_edge[] = {x + 1 < volume.width, y + 1 < volume.height, z + 1 < volume.depth};
    for (size_t axis = 0; axis < 3; ++axis) {
      if (!has_edge[axis]) continue;
      const double from = volume.at(x, y, z),
                   to = volume.at(x + (axis == 0), y + (axis == 1), z + (axis == 2));
      if ((from > level) == (to > level)) continue;
      std::array<float, 3> position = {1.0f * x, 1.0f * y, 1.0f * z};
      position[axis] += (level - from) / (to - from);
      number(x, y, z, axis) = mesh.vertices.size();
      mesh.vertices.push_back({position[0], position[1], position[2]});
    }
  };
  const auto add_triangles = [&](size_t x, size_t y, size_t z) {
    int inside = 0;
    for (int corner = 0; corner < 8; ++corner)
      inside |= (volume.at(x + (corner & 1), y + (corner >> 1 & 1), z + (corner >> 2)) > level) << corner;
    for (int i = 0; i < 3 * cases[inside].triangles; ++i) {
      const int edge = cases[inside].edges[i / 3] >> i % 3 * 8 & 255;
      mesh.indices.push_back(number(x + (edge >> 2 & 1), y + (edge >> 3 & 1), z + (edge >> 4), edge & 3));
    }
  };

  for (size_t z = 0; z < volume.depth; ++z) {
    for (size_t y = 0; y < volume.height; ++y) {
      for (size_t x = 0; x < volume.width; ++x) {
        add_vertices(x, y, z);
        if (x > 0 && y > 0 && z > 0) add_triangles(x - 1, y - 1, z - 1);
      }
    }
  }
  return mesh;
}

clkit::Verdict check_closed(const clkit::Mesh& mesh, const clkit::Volume& volume) {
  const auto on_one_face = [&](const clkit::float3& a, const clkit::float3& b) {
    const auto at_end = [](float one, float other, size_t side) {
      return one == other && (one == 0 || one == side - 1);
    };
    return at_end(a.x, b.x, volume.width) || at_end(a.y, b.y, volume.height) ||
           at_end(a.z, b.z, volume.depth);
  };
  const auto hash = [](uint64_t from, uint64_t to) { return clkit::Random(from << 32 | to).next(); };

  // Adding an edge's hash and taking off its reverse's needs no memory, and only pairs cancel.
  uint64_t balance = 0;
  for (size_t i = 0; i < mesh.indices.size(); ++i) {
    const uint32_t from = mesh.indices[i], to = mesh.indices[i % 3 == 2 ? i - 2 : i + 1];
    if (!on_one_face(mesh.vertices[from], mesh.vertices[to])) balance += hash(from, to) - hash(to, from);
  }
  return {balance == 0, balance == 0 ? "every inner edge has its reverse" : "the mesh has a hole"};
}
