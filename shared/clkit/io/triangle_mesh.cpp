#include <clkit/io/triangle_mesh.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/file_kind.hpp>

#include <algorithm>
#include <array>
#include <cmath>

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

using Place = std::array<double, 3>;

/// With an origin, a vertex has more digits than a float.
bool has_origin(const Mesh& mesh) { return mesh.origin.x != 0 || mesh.origin.y != 0 || mesh.origin.z != 0; }

Place place_of(const Mesh& mesh, const float3& vertex) {
  return {mesh.origin.x + vertex.x, mesh.origin.y + vertex.y, mesh.origin.z + vertex.z};
}

std::string line_of(const Mesh& mesh, const float3& vertex) {
  const int digits = has_origin(mesh) ? 15 : 9;
  const auto [x, y, z] = place_of(mesh, vertex);
  return format("%.*g %.*g %.*g\n", digits, x, digits, y, digits, z);
}

template <class Real>
void write_packed(OutputFile& file, const Place& place) {
  const Real values[] = {static_cast<Real>(place[0]), static_cast<Real>(place[1]),
                         static_cast<Real>(place[2])};
  file.write(values, sizeof values);
}

/// Of length 1, or 0 for a triangle with no area.
Place normal_of(const Mesh& mesh, const uint32_t* corners) {
  const auto edge = [&](size_t corner) {
    const float3 &from = mesh.vertices[corners[0]], &to = mesh.vertices[corners[corner]];
    return Place{to.x - from.x, to.y - from.y, to.z - from.z};
  };
  const Place a = edge(1), b = edge(2);
  const double x = a[1] * b[2] - a[2] * b[1], y = a[2] * b[0] - a[0] * b[2], z = a[0] * b[1] - a[1] * b[0];
  const double length = std::sqrt(x * x + y * y + z * z);
  return length > 0 ? Place{x / length, y / length, z / length} : Place{};
}

void write_obj(OutputFile& file, const Mesh& mesh) {
  for (const float3& vertex : mesh.vertices) file.write("v " + line_of(mesh, vertex));
  for (size_t first = 0; first < mesh.indices.size(); first += 3) {
    const uint32_t* corners = &mesh.indices[first];
    file.write(format("f %u %u %u\n", corners[0] + 1, corners[1] + 1, corners[2] + 1));
  }
}

void write_text_stl(OutputFile& file, const Mesh& mesh) {
  file.write("solid mesh\n");
  for (size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto [x, y, z] = normal_of(mesh, &mesh.indices[first]);
    file.write(format("facet normal %g %g %g\n outer loop\n", x, y, z));
    for (size_t k = 0; k < 3; ++k)
      file.write("  vertex " + line_of(mesh, mesh.vertices[mesh.indices[first + k]]));
    file.write(" endloop\nendfacet\n");
  }
  file.write("endsolid mesh\n");
}

void write_binary_stl(OutputFile& file, const Mesh& mesh) {
  const uint32_t count = mesh.triangle_count();
  const uint16_t spare = 0;
  file.write(format("%-80s", "binary STL"));
  file.write(&count, sizeof count);
  for (size_t first = 0; first < mesh.indices.size(); first += 3) {
    write_packed<float>(file, normal_of(mesh, &mesh.indices[first]));
    for (size_t k = 0; k < 3; ++k)
      write_packed<float>(file, place_of(mesh, mesh.vertices[mesh.indices[first + k]]));
    file.write(&spare, sizeof spare);
  }
}

void notice_lost_digits(const std::string& path, const Mesh& mesh) {
  double size = 0, shift = 0;
  for (const float3& vertex : mesh.vertices) {
    size = std::max<double>({size, std::fabs(vertex.x), std::fabs(vertex.y), std::fabs(vertex.z)});
    for (const double value : place_of(mesh, vertex))
      shift = std::max(shift, std::fabs(value - static_cast<float>(value)));
  }
  if (shift > 1e-5 * size)
    notice(path +
           format(": binary STL holds floats, which moves vertices by up to %.2g; PLY does not", shift));
}

void write_ply(OutputFile& file, const Mesh& mesh, bool as_text) {
  file.write(format("ply\nformat %s 1.0\nelement vertex %zu\n", as_text ? "ascii" : "binary_little_endian",
                    mesh.vertices.size()));
  for (const char axis : {'x', 'y', 'z'})
    file.write(format("property %s %c\n", has_origin(mesh) ? "double" : "float", axis));
  file.write(format("element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
                    mesh.triangle_count()));

  const auto write_place = has_origin(mesh) ? write_packed<double> : write_packed<float>;
  for (const float3& vertex : mesh.vertices)
    as_text ? file.write(line_of(mesh, vertex)) : write_place(file, place_of(mesh, vertex));
  for (size_t first = 0; first < mesh.indices.size(); first += 3) {
    const uint32_t* corners = &mesh.indices[first];
    file.write(as_text ? format("3 %u %u %u\n", corners[0], corners[1], corners[2]) : "\3");
    if (!as_text) file.write(corners, 3 * sizeof *corners);
  }
}

void save_as(const std::string& ending, const std::string& path, const Mesh& mesh, bool as_text) {
  require_whole_triangles(path, mesh);
  OutputFile file(path);
  if (ending == ".ply") {
    write_ply(file, mesh, as_text);
  } else if (ending != ".stl") {
    write_obj(file, mesh);
  } else if (as_text) {
    write_text_stl(file, mesh);
  } else {
    notice_lost_digits(path, mesh);
    write_binary_stl(file, mesh);
  }
  file.commit();
}

}  // namespace

void require_mesh_name(const std::string& path) { require_ending(path, {".obj", ".stl", ".ply"}); }

void save_mesh(const std::string& path, const Mesh& mesh, MeshEncoding encoding) {
  require_mesh_name(path);
  save_as(ending_of(path), path, mesh, encoding == MeshEncoding::text);
}

void save_obj(const std::string& path, const Mesh& mesh) { save_as(".obj", path, mesh, true); }

}  // namespace clkit
