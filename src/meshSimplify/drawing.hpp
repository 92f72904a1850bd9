#pragma once

#include <clkit/io/picture.hpp>
#include <clkit/io/triangle_mesh.hpp>

/// The two side by side, from one viewpoint, with their edges where the triangles are large enough to show.
clkit::Picture draw_before_and_after(const clkit::Mesh& before, const clkit::Mesh& after);
