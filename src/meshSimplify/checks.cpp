#include "checks.hpp"

#include "geometry.hpp"

using clkit::concat;

clkit::Verdict check_indices(const clkit::Mesh& input, const Simplified& result) {
  const auto all_below = [](const std::vector<uint32_t>& numbers, size_t end) {
    return !numbers.empty() && *std::max_element(numbers.begin(), numbers.end()) < end;
  };
  return {all_below(result.mesh.indices, result.mesh.vertices.size()) &&
              all_below(result.ancestors, input.triangle_count()),
          ""};
}

clkit::Verdict check_count(size_t count, size_t target, const Topology& topology) {
  constexpr double triangles_for_a_feature = 16;
  const std::string seen = concat(count, " triangles, for ", target, " asked");
  if (std::fabs(1.0 * count - target) <= std::max(0.02 * target, 1.0)) return {true, seen};

  const double features = 3.0 * topology.pieces - topology.euler + topology.branching_edges;
  return {count > target && count <= triangles_for_a_feature * features,
          seen + "; any further collapse would tear or fold the surface"};
}

clkit::Verdict check_topology(const Topology& before, const Topology& after) {
  const bool same = after.pieces == before.pieces && after.borders == before.borders &&
                    after.euler == before.euler && after.branching_edges <= before.branching_edges;
  return {same, same ? describe(after) : concat(describe(after), "; before: ", describe(before))};
}

clkit::Verdict check_facing(const clkit::Mesh& input, const Simplified& result) {
  constexpr double flat = 1e-5;  // height over length, below which a triangle faces nowhere
  double least_cosine = 1;
  for (size_t triangle = 0; triangle < result.ancestors.size(); ++triangle) {
    const Corners before = corners_of(input, result.ancestors[triangle]);
    const double longest = std::max(
        {length(before[1] - before[0]), length(before[2] - before[1]), length(before[0] - before[2])});
    if (length(area_normal(before)) <= flat * longest * longest) continue;
    const double cosine =
        dot(unit(area_normal(before)), unit(area_normal(corners_of(result.mesh, triangle))));
    if (!(cosine > 0)) return {false, concat("triangle ", triangle + 1, " has flipped")};
    least_cosine = std::min(least_cosine, cosine);
  }
  return {true, clkit::format("none flipped; the largest turn is %.0f degrees",
                              std::acos(least_cosine) * 180 / M_PI)};
}
