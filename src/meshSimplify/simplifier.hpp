#pragma once

#include <clkit/clkit.hpp>
#include <clkit/io/triangle_mesh.hpp>

struct Simplified {
  clkit::Mesh mesh;
  std::vector<uint32_t> ancestors;  // for each triangle, which of the input's it was
  size_t rounds = 0;
};

/// Quadric-error simplification by rounds of independent edge collapses.
class Simplifier {
 public:
  explicit Simplifier(const clkit::Queue& queue);

  /// Collapses edges until `target` triangles are left, or one fewer, or no edge may collapse.
  /// No triangle of the input may use a vertex twice. On one device the result is always the same.
  Simplified operator()(const clkit::Mesh& mesh, size_t target) const;

 private:
  struct Surface;

  void load(const clkit::Mesh& mesh, const Surface& surface) const;
  size_t collapse_edges(const Surface& surface, size_t target) const;
  Simplified store(const Surface& surface) const;

  clkit::Queue queue_;
  clkit::Program convert_, collapse_;
};
