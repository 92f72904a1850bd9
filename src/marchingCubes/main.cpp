#include <clkit/algorithms.hpp>
#include <clkit/sample/viewer.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "reference.hpp"

namespace {

/// As in cubes.cl.
struct Grid {
  int32_t x, y, z, words;
};

/// Positive inside a ball cut from a gyroid, the surface that Alan Schoen found in 1970.
clkit::Volume make_gyroid(size_t side) {
  clkit::Volume volume(side, side, side);
  std::vector<float> place(side), sine(side), cosine(side);
  for (size_t i = 0; i < side; ++i) {
    place[i] = 2.0 * i / (side - 1) - 1;
    sine[i] = std::sin(7 * place[i]);
    cosine[i] = std::cos(7 * place[i]);
  }
  for (size_t row = 0; row < side * side; ++row) {
    for (size_t x = 0, y = row % side, z = row / side; x < side; ++x) {
      const float gyroid = sine[x] * cosine[y] + sine[y] * cosine[z] + sine[z] * cosine[x];
      const float squared_radius = place[x] * place[x] + place[y] * place[y] + place[z] * place[z];
      const float beyond = 3 * std::max(squared_radius - 0.78f, 0.0f);
      volume.at(x, y, z) = 0.1f - gyroid * gyroid - beyond * beyond;
    }
  }
  return volume;
}

std::vector<float> with_padded_rows(const clkit::Volume& volume, size_t pitch) {
  std::vector<float> padded(clkit::element_count({volume.depth, volume.height, pitch}));
  for (size_t row = 0; row < volume.depth * volume.height; ++row)
    std::copy_n(&volume.values[row * volume.width], volume.width, &padded[row * pitch]);
  return padded;
}

clkit::float2 range_of(const std::vector<float>& values) {
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  return {*least, *greatest};
}

template <class T>
void make_room(const clkit::Sample& sample, clkit::Buffer<T>& buffer, size_t count) {
  if (buffer.empty() || buffer.size() < count) buffer = sample.output<T>(count);
}

/// Draws the mesh where it lies, on the device.
class Painter {
 public:
  Painter(const clkit::Queue& queue, const Grid& grid)
      : queue_(queue),
        grid_(grid),
        program_(queue.device(), "draw.cl"),
        pixels_(queue.device(), width * height) {}

  clkit::Pixels draw(const clkit::Buffer<clkit::float3>& vertices, const clkit::Buffer<uint32_t>& indices,
                     size_t triangles, const clkit::Orbit& orbit) const {
    const float reach = std::hypot(grid_.x, grid_.y, grid_.z) / 2;
    const clkit::Camera camera =
        orbit.camera({grid_.x / 2.0f, grid_.z / 2.0f, -grid_.y / 2.0f}, 1.3f * reach, width, height);
    queue_.fill(pixels_, 0);
    queue_.run(program_.kernel("mark_triangles"), clkit::cover(triangles), vertices.as<clkit::float4>(),
               indices, triangles, camera, reach, pixels_);
    queue_.run(program_.kernel("shade"), clkit::cover(pixels_.size()), pixels_, pixels_.size());
    return {pixels_, width, height};
  }

 private:
  static constexpr size_t width = 960, height = 640;

  clkit::Queue queue_;
  Grid grid_;
  clkit::Program program_;
  clkit::Buffer<uint32_t> pixels_;
};

}  // namespace

int main(int argc, char** argv) try {
  std::string input, output;
  float level = NAN;
  bool ascii = false;
  clkit::Viewer viewer;
  clkit::Sample sample(
      argc, argv, "Makes a mesh of the surface on which a volume has one value.",
      viewer.options(
          {clkit::input_file("input", input,
                             ".npy, .npz or CSV, with the axes z, y, x; otherwise a gyroid, --size a side"),
           clkit::output_file("output", output, "where to write the mesh: OBJ, STL or PLY, by its name"),
           clkit::option("ascii", ascii, "write STL or PLY as text; otherwise binary"),
           clkit::option("level", level, "larger values are inside; otherwise the middle of their range")}));
  clkit::require_mesh_name(output);
  const clkit::Queue& queue = sample.queue();
  const clkit::Device& device = sample.device();

  const clkit::Volume volume = input.empty() ? make_gyroid(sample.size(viewer.sizes({15, 192, 384}, 56, 256)))
                                             : clkit::Volume::load(input);
  const clkit::float2 levels = input.empty() ? clkit::float2{-1, 0.1f} : range_of(volume.values);
  if (std::isnan(level)) level = input.empty() ? 0 : levels.x / 2 + levels.y / 2;
  sample.print("Volume: ", describe(volume), ", at the level ", level);

  const Grid grid{static_cast<int>(volume.width), static_cast<int>(volume.height),
                  static_cast<int>(volume.depth), static_cast<int>(clkit::divide_up(volume.width, 32))};
  const clkit::Buffer<float> voxels = queue.upload(with_padded_rows(volume, 32 * grid.words));
  const size_t words = voxels.size() / 32;
  const std::vector<Case> table = derive_cases();
  const clkit::Buffer<Case> cases = queue.upload(table);
  const clkit::Buffer<uint32_t> inside = sample.output<uint32_t>(words);
  const clkit::Buffer<clkit::uint4> crossed(device, words);
  const clkit::Buffer<uint64_t> starts(device, words + 1);
  const clkit::Program program(device, "cubes.cl");

  // First count what each word of 32 voxels makes. The sums of the counts say where it goes.
  const auto classify = [&] {
    queue.run(program.kernel("classify"), clkit::cover(inside.bytes()), voxels.as<clkit::float4>(), level,
              inside.as<uint8_t>(), inside.bytes());
  };
  size_t vertex_count = 0, triangle_count = 0;
  const auto count = [&] {
    queue.run(program.kernel("count"), clkit::cover(words + 1), inside, grid, cases, crossed, starts, words);
    clkit::exclusive_scan(queue, starts, starts);
    const clkit::uint2 totals = queue.download(starts.slice(words, 1).as<clkit::uint2>())[0];
    vertex_count = totals.x;
    triangle_count = totals.y;
  };

  clkit::Buffer<clkit::uint2> vertex_names, triangle_names;
  clkit::Buffer<clkit::float3> vertices;
  clkit::Buffer<uint32_t> indices;
  const auto generate = [&] {
    make_room(sample, vertex_names, vertex_count);
    make_room(sample, triangle_names, triangle_count);
    make_room(sample, vertices, vertex_count);
    make_room(sample, indices, clkit::element_count({triangle_count, 3}));
    queue.run(program.kernel("name_outputs"), clkit::cover(words), inside, grid, cases, starts, vertex_names,
              triangle_names, words);
    queue.run(program.kernel("make_vertices"), clkit::cover(vertex_count), vertex_names, voxels, level, grid,
              vertices.as<clkit::float4>(), vertex_count);
    queue.run(program.kernel("make_triangles"), clkit::cover(triangle_count), triangle_names, crossed, starts,
              grid, indices, triangle_count);
  };
  const auto extract = [&] {
    classify();
    count();
    generate();
  };
  queue.fill(starts, 0);

  if (viewer.wanted()) {
    const Painter painter(queue, grid);
    clkit::Orbit orbit(0.5f, 0.35f);
    const auto draw = [&] {
      extract();
      orbit.follow(viewer.input());
      viewer.show(painter.draw(vertices, indices, triangle_count, orbit));
    };
    if (levels.x < levels.y)
      viewer.slider(clkit::option("level", level, "larger values are inside").between(levels.x, levels.y));
    return viewer.run(sample, "Drag to turn, scroll to zoom.", draw, [&] { orbit.turn += 0.01f; });
  }

  extract();
  sample.print("Mesh: ", vertex_count, " vertices and ", triangle_count, " triangles");
  const clkit::Mesh mesh{queue.download(vertices), queue.download(indices)};

  // A coordinate is a whole number plus one quotient, which is right to a few roundings.
  clkit::HostClock host;
  const clkit::Mesh expected = host.time([&] { return mesh_on_host(volume, level, table); });
  const bool same_vertices = sample.check(
      "vertices", clkit::compare(mesh.vertices, expected.vertices, {4 * FLT_EPSILON, 2 * FLT_EPSILON}));
  if (sample.check("triangles", clkit::compare(mesh.indices, expected.indices)) && same_vertices)
    sample.check("surface", check_closed(mesh, volume));
  if (!output.empty()) {
    save_mesh(output, mesh, ascii ? clkit::MeshEncoding::text : clkit::MeshEncoding::binary);
    sample.print("Wrote ", output, ".");
  }

  const auto work = [&](double bytes) {
    return clkit::Work().bytes(bytes).items(volume.values.size(), "voxels");
  };
  const double mesh_bytes = 1.0 * vertices.bytes() + indices.bytes();
  host.report(sample, work(0));
  sample.time("classify", work(voxels.bytes() + inside.bytes()), classify);
  sample.time("count and scan", work(inside.bytes() + starts.bytes()), count);
  sample.time("generate", work(mesh_bytes), generate);
  sample.time("all three", work(voxels.bytes() + mesh_bytes), extract);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
