// Reads meshes. A project that includes this needs `USES := mesh` in its Makefile.
#pragma once

#include <clkit/io/triangle_mesh.hpp>

namespace clkit {

/// OBJ, STL or PLY, told by its content. The faces of all objects in the file are cut into triangles.
/// Vertices keep their order; STL's are welded where they are equal. Normals, texture coordinates, colours
/// and materials are passed over, and no other file is opened.
/// Every failure is an InputError that names the file, the line if it is text, and the cause.
Mesh load_mesh(const std::string& path);
/// The same for Wavefront OBJ alone.
Mesh load_obj(const std::string& path);

}  // namespace clkit
