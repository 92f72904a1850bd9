#pragma once

#include <clkit/base/span.hpp>
#include <clkit/io/triangle_mesh.hpp>

namespace clkit::detail {

/// Cuts a roughly flat polygon of the mesh's vertices into triangles, and adds them to the mesh.
/// It may be concave.
void add_polygon(Mesh& mesh, Span<const uint32_t> corners);

}  // namespace clkit::detail
