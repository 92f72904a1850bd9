#include "topology.hpp"

#include <clkit/base/text.hpp>

#include <algorithm>

namespace {

/// Counts the vertices that edges touch, and the connected sets that they form.
class Components {
 public:
  explicit Components(size_t vertices) : parents_(vertices, untouched) {}

  void join(const Edge& edge) {
    const uint32_t a = root(edge.a), b = root(edge.b);
    parents_[std::max(a, b)] = std::min(a, b);
    joins_ += a != b;
  }

  size_t vertices() const { return touched_; }
  size_t count() const { return touched_ - joins_; }

 private:
  static constexpr uint32_t untouched = UINT32_MAX;

  uint32_t root(uint32_t vertex) {
    if (parents_[vertex] == untouched) {
      parents_[vertex] = vertex;
      ++touched_;
    }
    while (parents_[vertex] != vertex) vertex = parents_[vertex] = parents_[parents_[vertex]];
    return vertex;
  }

  std::vector<uint32_t> parents_;
  size_t touched_ = 0, joins_ = 0;
};

}  // namespace

std::vector<Edge> edges_of(const clkit::Mesh& mesh) {
  std::vector<std::pair<uint32_t, uint32_t>> sides(mesh.indices.size());
  for (size_t i = 0; i < sides.size(); ++i)
    sides[i] = std::minmax(mesh.indices[i], mesh.indices[i % 3 == 2 ? i - 2 : i + 1]);
  std::stable_sort(sides.begin(), sides.end());

  std::vector<Edge> edges;
  for (const auto& [a, b] : sides) {
    if (edges.empty() || edges.back().a != a || edges.back().b != b) edges.push_back({a, b, 0});
    ++edges.back().triangles;
  }
  return edges;
}

Topology topology_of(const clkit::Mesh& mesh) {
  const std::vector<Edge> edges = edges_of(mesh);
  Components pieces(mesh.vertices.size()), borders(mesh.vertices.size());
  size_t branching = 0;
  for (const Edge& edge : edges) {
    pieces.join(edge);
    if (edge.triangles == 1) borders.join(edge);
    branching += edge.triangles > 2;
  }
  return {
      pieces.count(), borders.count(), branching,
      static_cast<int64_t>(pieces.vertices() + mesh.triangle_count()) - static_cast<int64_t>(edges.size())};
}

std::string describe(const Topology& topology) {
  return clkit::concat("pieces ", topology.pieces, ", borders ", topology.borders, ", branching edges ",
                       topology.branching_edges, ", Euler characteristic ", topology.euler);
}
