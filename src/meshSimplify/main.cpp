#include "checks.hpp"
#include "distance.hpp"
#include "drawing.hpp"
#include "knot.hpp"
#include "repair.hpp"

#include <clkit/base/files.hpp>
#include <clkit/io/mesh.hpp>
#include <clkit/sample.hpp>
#include <clkit/sample/path_guard.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>

int main(int argc, char** argv) try {
  constexpr size_t most_triangles = 1 << 28;
  std::string input, output, picture;
  double ratio = 0.1;
  bool ascii = false;
  clkit::Sample sample(
      argc, argv, "Simplifies a triangle mesh by collapsing the edges that change its shape least.",
      {clkit::input_file("input", input, "an OBJ, STL or PLY file; otherwise a knot of --size triangles"),
       clkit::option("ratio", ratio, "the share of the triangles to keep").between(1e-9, 1),
       clkit::output_file("output", output, "write the result here: OBJ, STL or PLY, by its name"),
       clkit::option("ascii", ascii, "write STL or PLY as text; otherwise binary"),
       clkit::output_file("picture", picture,
                          "draw before and after here; otherwise beside the output, as OUTPUT.png")});
  clkit::require_mesh_name(output);
  clkit::require_picture_name(picture);
  if (picture.empty() && !output.empty() && !std::filesystem::is_other(output))
    clkit::guard_output(picture = output + ".png");
  const size_t size = sample.size({801, 200000, 1000000});
  if (size > most_triangles) throw clkit::InputError(clkit::concat("--size: the limit is ", most_triangles));

  clkit::Mesh mesh = input.empty() ? make_knot(size) : clkit::load_mesh(input);
  const Repairs repairs = repair(mesh);
  if (mesh.indices.empty()) throw clkit::InputError(input + ": no face has three different vertices");
  sample.print("Input: ", mesh.triangle_count(), " triangles, ", mesh.vertices.size(), " vertices");
  if (repairs.joined_vertices + repairs.dropped_triangles > 0) {
    sample.print("That is after joining ", repairs.joined_vertices, " vertices along seams, and dropping ",
                 repairs.dropped_triangles, " empty or repeated triangles");
  }

  const size_t target = std::max(1.0, std::round(ratio * mesh.triangle_count()));
  const Simplifier simplify(sample.queue());
  const double start = clkit::now();
  const Simplified result = simplify(mesh, target);
  const clkit::Timing first_run{clkit::now() - start, 0, 1};
  sample.print("Output: ", result.mesh.triangle_count(), " triangles, ", result.mesh.vertices.size(),
               " vertices, after ", result.rounds, " rounds");

  if (!sample.check("indices", check_indices(mesh, result))) return sample.finish();
  const Topology topology = topology_of(mesh);
  sample.check("count", check_count(result.mesh.triangle_count(), target, topology));
  if (!sample.check("topology", check_topology(topology, topology_of(result.mesh))) ||
      !sample.check("facing", check_facing(mesh, result)))
    return sample.finish();
  const Distance distance = distance_between(mesh, result.mesh, sample.quick() ? 2000 : 100000);
  sample.print("Distance to the original, over its diagonal: ", describe(distance));

  if (!output.empty())
    save_mesh(output, result.mesh, ascii ? clkit::MeshEncoding::text : clkit::MeshEncoding::binary);
  if (!picture.empty()) {
    clkit::save_picture(picture, draw_before_and_after(mesh, result.mesh));
    sample.print("Drew before and after in ", picture);
  }

  // The times include the copies to the device and back.
  const clkit::Work work = clkit::Work().items(mesh.triangle_count(), "triangles");
  sample.report("first run, with compiling", work, first_run);
  if (input.empty() && !sample.quick()) sample.time("later runs", work, [&] { simplify(mesh, target); });
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
