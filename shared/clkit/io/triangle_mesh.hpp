// Triangle meshes, and writing them as Wavefront OBJ. This needs no package; reading is in mesh.hpp.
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

/// The file appears whole or not at all.
void save_obj(const std::string& path, const Mesh& mesh);

}  // namespace clkit
