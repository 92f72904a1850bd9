#include "cases.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace {

int edge_between(int corner, int other) { return (corner & other) * 4 + (corner ^ other) / 2; }

/// The corners of a face, anticlockwise as seen from outside the cube.
std::array<int, 4> face_corners(int axis, int side) {
  const int base = side << axis, u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3;
  return side == 1 ? std::array{base, base + u, base + u + v, base + v}
                   : std::array{base, base + v, base + u + v, base + u};
}

/// Where the surface goes from each edge that it crosses. On each face it cuts off each run of inside
/// corners. That depends on the face alone, so two cells always agree on it, and the mesh has no holes.
std::map<int, int> link_edges(int inside) {
  std::map<int, int> links;
  for (int face = 0; face < 6; ++face) {
    const std::array<int, 4> corners = face_corners(face / 2, face % 2);
    const auto is_inside = [&](int i) { return (inside >> corners[i % 4] & 1) == 1; };
    const auto edge_after = [&](int i) { return edge_between(corners[i % 4], corners[(i + 1) % 4]); };
    for (int before = 0; before < 4; ++before) {
      if (is_inside(before) || !is_inside(before + 1)) continue;
      int last = before + 1;
      while (is_inside(last + 1)) ++last;
      links[edge_after(before)] = edge_after(last);
    }
  }
  return links;
}

bool share_a_face(int edge, int other) {
  const int varying = (edge / 4 ^ other / 4) | 1 << edge % 4 | 1 << other % 4;
  return varying != 7;
}

/// Adds a fan of triangles. No diagonal may lie in a face, where the next cell might have the same one.
void add_fan(std::vector<int> loop, Case& result) {
  const auto has_flat_diagonal = [&] {
    return std::any_of(loop.begin() + 2, loop.end() - 1,
                       [&](int edge) { return share_a_face(loop[0], edge); });
  };
  for (size_t turn = 0; turn < loop.size() && has_flat_diagonal(); ++turn)
    std::rotate(loop.begin(), loop.begin() + 1, loop.end());

  for (size_t i = 2; i < loop.size(); ++i)
    result.edges[result.triangles++] = loop[0] | loop[i - 1] << 8 | loop[i] << 16;
}

}  // namespace

std::vector<Case> derive_cases() {
  std::vector<Case> cases(256);
  for (int inside = 0; inside < 256; ++inside) {
    std::map<int, int> links = link_edges(inside);
    while (!links.empty()) {
      std::vector<int> loop;
      for (int edge = links.begin()->first; links.count(edge) == 1; edge = links.extract(edge).mapped())
        loop.push_back(edge);
      add_fan(loop, cases[inside]);
    }
  }
  return cases;
}
