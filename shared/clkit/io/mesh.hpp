// Reads Wavefront OBJ. A project that includes this needs `USES := mesh` in its Makefile.
#pragma once

#include <clkit/io/triangle_mesh.hpp>

namespace clkit {

/// The faces of all objects in the file, cut into triangles. Vertices keep their order. Normals,
/// texture coordinates and materials are passed over, and no other file is opened.
/// Every failure is an InputError that names the file, the line and the cause.
Mesh load_obj(const std::string& path);

}  // namespace clkit
