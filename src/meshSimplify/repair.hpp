#pragma once

#include <clkit/io/triangle_mesh.hpp>

struct Repairs {
  size_t joined_vertices = 0, dropped_triangles = 0;
};

/// Undoes what exporters do to a surface. Vertices on borders are joined where they coincide, as they
/// do along texture seams, which would otherwise crack open. Triangles that use a vertex twice or
/// repeat another are dropped, and so are unused vertices.
Repairs repair(clkit::Mesh& mesh);
