#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>
#include <clkit/sample/reference.hpp>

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

float middle_of(const std::vector<float>& values) {
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  return *least / 2 + *greatest / 2;
}

}  // namespace

int main(int argc, char** argv) try {
  std::string input, output;
  float level = NAN;
  bool ascii = false;
  clkit::Sample sample(
      argc, argv, "Makes a mesh of the surface on which a volume has one value.",
      {clkit::input_file("input", input,
                         ".npy, .npz or CSV, with the axes z, y, x; otherwise a gyroid, --size a side"),
       clkit::output_file("output", output, "where to write the mesh: OBJ, STL or PLY, by its name"),
       clkit::option("ascii", ascii, "write STL or PLY as text; otherwise binary"),
       clkit::option("level", level, "larger values are inside; otherwise the middle of their range")});
  clkit::require_mesh_name(output);
  const clkit::Queue& queue = sample.queue();
  const clkit::Device& device = sample.device();

  const clkit::Volume volume =
      input.empty() ? make_gyroid(sample.size({15, 192, 384})) : clkit::Volume::load(input);
  if (std::isnan(level)) level = input.empty() ? 0 : middle_of(volume.values);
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
  const auto count = [&] {
    queue.run(program.kernel("count"), clkit::cover(words + 1), inside, grid, cases, crossed, starts, words);
    clkit::exclusive_scan(queue, starts, starts);
    return queue.download(starts.slice(words, 1).as<clkit::uint2>())[0];
  };
  queue.fill(starts, 0);
  classify();
  const clkit::uint2 totals = count();
  const size_t vertex_count = totals.x, triangle_count = totals.y;
  sample.print("Mesh: ", vertex_count, " vertices and ", triangle_count, " triangles");

  const clkit::Buffer<clkit::uint2> vertex_names(device, vertex_count),
      triangle_names(device, triangle_count);
  const clkit::Buffer<clkit::float3> vertices = sample.output<clkit::float3>(vertex_count);
  const clkit::Buffer<uint32_t> indices = sample.output<uint32_t>(clkit::element_count({triangle_count, 3}));
  const auto generate = [&] {
    queue.run(program.kernel("name_outputs"), clkit::cover(words), inside, grid, cases, starts, vertex_names,
              triangle_names, words);
    queue.run(program.kernel("make_vertices"), clkit::cover(vertex_count), vertex_names, voxels, level, grid,
              vertices.as<clkit::float4>(), vertex_count);
    queue.run(program.kernel("make_triangles"), clkit::cover(triangle_count), triangle_names, crossed, starts,
              grid, indices, triangle_count);
  };
  generate();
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
  sample.time("all three", work(voxels.bytes() + mesh_bytes), [&] {
    classify();
    count();
    generate();
  });
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
