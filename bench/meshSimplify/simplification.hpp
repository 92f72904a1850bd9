#pragma once

#include <harness/bench.hpp>

#include <clkit/io/triangle_mesh.hpp>

/// A mesh on the host, to be brought down to `target` triangles on the host.
struct Simplification {
  /// Checks the count, and prints the distance to the original, which matters as much as the time.
  clkit::Verdict verify(const char* simplifier, const clkit::Mesh& result) const;

  clkit::Mesh mesh;
  size_t target;
};
