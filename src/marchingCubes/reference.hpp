#pragma once

#include <clkit/io/triangle_mesh.hpp>
#include <clkit/sample/comparison.hpp>
#include <clkit/sample/volume.hpp>

#include "cases.hpp"

/// The same mesh, made voxel by voxel.
clkit::Mesh mesh_on_host(const clkit::Volume& volume, float level, const std::vector<Case>& cases);

/// Checks the cases themselves: away from the volume's faces, each edge must be walked once in each
/// direction.
clkit::Verdict check_closed(const clkit::Mesh& mesh, const clkit::Volume& volume);
