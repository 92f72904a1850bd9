#include "repair.hpp"

#include "topology.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace {

/// Closed pieces that only touch have no borders, so they stay apart.
size_t join_seams(clkit::Mesh& mesh) {
  std::vector<bool> on_border(mesh.vertices.size());
  for (const Edge& edge : edges_of(mesh)) {
    if (edge.triangles == 1) on_border[edge.a] = on_border[edge.b] = true;
  }

  std::map<std::array<float, 3>, uint32_t> first_at;
  for (uint32_t& index : mesh.indices) {
    const clkit::float3& point = mesh.vertices[index];
    if (on_border[index]) index = first_at.try_emplace({point.x, point.y, point.z}, index).first->second;
  }
  return std::count(on_border.begin(), on_border.end(), true) - first_at.size();
}

size_t drop_useless_triangles(clkit::Mesh& mesh) {
  // A triangle's vertices in rising order, and then its number.
  std::vector<std::array<uint32_t, 4>> sorted(mesh.triangle_count());
  for (uint32_t i = 0; i < sorted.size(); ++i) {
    sorted[i] = {mesh.indices[3 * i], mesh.indices[3 * i + 1], mesh.indices[3 * i + 2], i};
    std::sort(sorted[i].begin(), sorted[i].begin() + 3);
  }
  std::stable_sort(sorted.begin(), sorted.end());

  std::vector<bool> useful(sorted.size());
  for (size_t i = 0; i < sorted.size(); ++i) {
    const auto [a, b, c, number] = sorted[i];
    useful[number] = a != b && b != c &&
                     (i == 0 || !std::equal(sorted[i].begin(), sorted[i].begin() + 3, sorted[i - 1].begin()));
  }
  size_t kept = 0;
  for (size_t i = 0; i < mesh.indices.size(); ++i) {
    if (useful[i / 3]) mesh.indices[kept++] = mesh.indices[i];
  }
  mesh.indices.resize(kept);
  return useful.size() - mesh.triangle_count();
}

/// Numbering by first use also puts neighbours near each other in memory.
void drop_unused_vertices(clkit::Mesh& mesh) {
  std::vector<uint32_t> numbers(mesh.vertices.size(), UINT32_MAX);
  std::vector<clkit::float3> used;
  for (uint32_t& index : mesh.indices) {
    if (numbers[index] == UINT32_MAX) {
      numbers[index] = used.size();
      used.push_back(mesh.vertices[index]);
    }
    index = numbers[index];
  }
  mesh.vertices = std::move(used);
}

}  // namespace

Repairs repair(clkit::Mesh& mesh) {
  Repairs repairs;
  repairs.dropped_triangles = drop_useless_triangles(mesh);  // they would hide borders
  repairs.joined_vertices = join_seams(mesh);
  if (repairs.joined_vertices > 0) repairs.dropped_triangles += drop_useless_triangles(mesh);
  drop_unused_vertices(mesh);
  return repairs;
}
