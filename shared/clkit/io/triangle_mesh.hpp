// Triangle meshes, and writing them as OBJ, STL or PLY. This needs no package; reading is in mesh.hpp.
#pragma once

#include <clkit/base/vector_types.hpp>

#include <string>
#include <vector>

namespace clkit {

struct Mesh {
  std::vector<float3> vertices;
  /// Three vertices for each triangle, counted from 0, anticlockwise as seen from outside.
  std::vector<uint32_t> indices;
  /// What the vertices are relative to. It keeps the digits of a small model in map coordinates.
  double3 origin{};

  size_t triangle_count() const { return indices.size() / 3; }
};

/// For STL and PLY. OBJ is always text.
enum class MeshEncoding { binary, text };

/// In the format that the name ends in, or as OBJ if it has no ending. The file appears whole or not at all.
void save_mesh(const std::string& path, const Mesh& mesh, MeshEncoding encoding = MeshEncoding::binary);
/// Throws InputError if the name ends in a format that save_mesh lacks. Call it before the work.
void require_mesh_name(const std::string& path);
/// Wavefront OBJ, whatever the name.
void save_obj(const std::string& path, const Mesh& mesh);

}  // namespace clkit
