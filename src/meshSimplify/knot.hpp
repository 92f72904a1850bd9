#pragma once

#include <clkit/io/triangle_mesh.hpp>

/// A closed tube tied in a trefoil, of about this many triangles. It has smooth stretches, sharp
/// ridges and studs, so that a good simplifier must spend its triangles unevenly.
clkit::Mesh make_knot(size_t triangles);
