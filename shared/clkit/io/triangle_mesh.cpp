#include <clkit/io/triangle_mesh.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

namespace clkit {
namespace {

void require_whole_triangles(const std::string& path, const Mesh& mesh) {
  if (mesh.indices.size() % 3 != 0)
    throw Error(
        concat(path, ": the mesh has ", mesh.indices.size(), " indices, not three for each triangle"));
  for (uint32_t index : mesh.indices) {
    if (index >= mesh.vertices.size())
      throw Error(
          concat(path, ": the mesh has the index ", index, " but ", mesh.vertices.size(), " vertices"));
  }
}

}  // namespace

void save_obj(const std::string& path, const Mesh& mesh) {
  require_whole_triangles(path, mesh);
  const double3& origin = mesh.origin;
  const int digits = origin.x == 0 && origin.y == 0 && origin.z == 0 ? 9 : 15;  // a float's, or a double's

  OutputFile file(path);
  for (const float3& vertex : mesh.vertices) {
    file.write(format("v %.*g %.*g %.*g\n", digits, origin.x + vertex.x, digits, origin.y + vertex.y, digits,
                      origin.z + vertex.z));
  }
  for (size_t first = 0; first < mesh.indices.size(); first += 3) {
    const uint32_t* corners = &mesh.indices[first];
    file.write(format("f %u %u %u\n", corners[0] + 1, corners[1] + 1, corners[2] + 1));
  }
  file.commit();
}

}  // namespace clkit
