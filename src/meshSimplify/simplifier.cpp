#include "simplifier.hpp"

#include <clkit/algorithms.hpp>
#include <clkit/base/progress.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

using clkit::Buffer;
using clkit::cover;

namespace {

/// Only this share of the proposals, the cheapest, takes part in a round. More is faster, and coarser.
constexpr double eligible_share = 0.5;
/// How far a triangle may turn from its facing in the input: 60 degrees, and 87 once nothing else is left.
constexpr float strict_cosine = 0.5f, lenient_cosine = 0.05f;
/// Rounds in which every winner is refused still use proposals up, but there is a limit to patience.
constexpr size_t most_idle_rounds = 200;
constexpr size_t no_level = 255;
constexpr uint8_t stale = 0;

/// Room for a struct that only kernels look into.
template <size_t bytes>
struct alignas(16) Opaque {
  char contents[bytes];
};
using Vertex = Opaque<32>;
using Triangle = Opaque<32>;
using Quadric = Opaque<48>;

/// A power of two, which rounds nothing, that makes the model about 1 long.
float unit_scale(const std::vector<clkit::float3>& vertices) {
  float extent = 0;
  for (const clkit::float3& point : vertices) {
    const clkit::float3& first = vertices[0];
    extent = std::max(
        {extent, std::fabs(point.x - first.x), std::fabs(point.y - first.y), std::fabs(point.z - first.z)});
  }
  return extent > 0 ? std::ldexp(1.0f, -1 - std::max(std::ilogb(extent), -100)) : 1;
}

/// The level of cost that admits enough proposals, or no_level if there are none. Near the end
/// fewer are admitted, so that no dear edge goes while cheaper ones would do.
size_t highest_level(const std::vector<uint32_t>& counts, size_t surplus) {
  const double proposals = std::accumulate(counts.begin(), counts.begin() + no_level, 0.0);
  const double wanted = std::min(eligible_share * proposals, 2.0 * surplus);
  size_t admitted = 0;
  for (size_t level = 0; level < no_level; ++level) {
    admitted += counts[level];
    if (admitted > wanted) return level;
  }
  return no_level;
}

uint32_t last_of(const clkit::Queue& queue, const Buffer<uint32_t>& buffer) {
  return queue.download(buffer.slice(buffer.size() - 1, 1))[0];
}

}  // namespace

struct Simplifier::Surface {
  Buffer<Vertex> vertices;
  Buffer<Triangle> triangles;
  Buffer<Quadric> quadrics;
  float scale;

  clkit::Range each_vertex_and_triangle() const { return cover(std::max(vertices.size(), triangles.size())); }
};

Simplifier::Simplifier(const clkit::Queue& queue)
    : queue_(queue),
      convert_(queue.device(), "convert.cl"),
      collapse_(queue.device(), "collapse.cl", {{"NO_LEVEL", no_level}}) {}

Simplified Simplifier::operator()(const clkit::Mesh& mesh, size_t target) const {
  if (mesh.indices.empty()) return {};
  clkit::Workspace workspace(queue_);
  const Surface surface{workspace.take<Vertex>(mesh.vertices.size()),
                        workspace.take<Triangle>(mesh.triangle_count()),
                        workspace.take<Quadric>(mesh.vertices.size()), unit_scale(mesh.vertices)};
  load(mesh, surface);
  const size_t rounds = collapse_edges(surface, target);
  Simplified result = store(surface);
  result.mesh.origin = mesh.origin;
  result.rounds = rounds;
  return result;
}

void Simplifier::load(const clkit::Mesh& mesh, const Surface& surface) const {
  const auto& [vertices, triangles, quadrics, scale] = surface;
  clkit::Workspace workspace(queue_);
  const auto positions = workspace.take<clkit::float3>(vertices.size());
  const auto indices = workspace.take<uint32_t>(mesh.indices.size()),
             corners = workspace.take<uint32_t>(indices.size());
  queue_.write(mesh.vertices, positions);
  queue_.write(mesh.indices, indices);

  queue_.run(convert_.kernel("load"), surface.each_vertex_and_triangle(), positions, vertices.size(), scale,
             indices, triangles.size(), vertices, triangles, corners);
  clkit::sort_by_key(queue_, indices, corners,
                     {clkit::SortOrder::ascending, std::ilogb(vertices.size()) + 1u});
  queue_.run(convert_.kernel("link_corners"), cover(corners.size()), vertices, triangles, indices, corners,
             corners.size());
  queue_.run(convert_.kernel("describe"), cover(vertices.size()), vertices, triangles, vertices.size(),
             quadrics);
}

size_t Simplifier::collapse_edges(const Surface& surface, size_t target) const {
  const auto& [vertices, triangles, quadrics, scale] = surface;
  const size_t count = vertices.size();
  clkit::Workspace workspace(queue_);
  const auto proposals = workspace.take<uint64_t>(count);
  const auto targets = workspace.take<clkit::float3>(count);
  const auto states = workspace.take<uint8_t>(count), levels = workspace.take<uint8_t>(count),
             disturbed = workspace.take<uint8_t>(count);
  const auto claims = workspace.take<uint32_t>(count), removed = workspace.take<uint32_t>(count);
  const auto level_counts = workspace.take<uint32_t>(no_level + 1);
  const auto run = [&](const char* kernel, const auto&... arguments) {
    queue_.run(collapse_.kernel(kernel), cover(count), arguments...);
  };

  clkit::Progress progress("simplifying", triangles.size() - target);
  size_t round = 0, surplus = triangles.size() - std::min(target, triangles.size());
  for (const float least_cosine : {strict_cosine, lenient_cosine, lenient_cosine}) {
    queue_.fill(states, stale);
    queue_.fill(disturbed, 0);
    for (size_t idle_rounds = 0; surplus > 0 && idle_rounds < most_idle_rounds; ++round) {
      run("propose", vertices, triangles, count, round, quadrics, states, disturbed, proposals, levels,
          claims);
      clkit::histogram(queue_, levels, level_counts);
      const size_t level = highest_level(queue_.download(level_counts), surplus);
      if (level == no_level) break;

      run("claim", count, proposals, levels, level, round, claims);
      run("decide", vertices, triangles, count, proposals, levels, level, round, claims, least_cosine, states,
          quadrics, targets, removed);
      clkit::inclusive_scan(queue_, removed, removed);
      run("collapse", vertices, triangles, count, proposals, removed, surplus, round, targets, quadrics,
          states, disturbed);

      const size_t gone = std::min<size_t>(last_of(queue_, removed), surplus);
      idle_rounds = gone == 0 ? idle_rounds + 1 : 0;
      surplus -= gone;
      progress.update(triangles.size() - target - surplus);
    }
  }
  return round;
}

Simplified Simplifier::store(const Surface& surface) const {
  const auto& [vertices, triangles, quadrics, scale] = surface;
  const clkit::Range range = surface.each_vertex_and_triangle();
  clkit::Workspace workspace(queue_);
  const auto vertex_numbers = workspace.take<uint32_t>(vertices.size()),
             triangle_numbers = workspace.take<uint32_t>(triangles.size());
  queue_.run(convert_.kernel("flag_survivors"), range, vertices, vertices.size(), triangles, triangles.size(),
             vertex_numbers, triangle_numbers);
  clkit::inclusive_scan(queue_, vertex_numbers, vertex_numbers);
  clkit::inclusive_scan(queue_, triangle_numbers, triangle_numbers);

  const auto positions = workspace.take<clkit::float3>(last_of(queue_, vertex_numbers));
  const auto ancestors = workspace.take<uint32_t>(last_of(queue_, triangle_numbers)),
             indices = workspace.take<uint32_t>(3 * ancestors.size());
  queue_.run(convert_.kernel("store"), range, vertices, vertices.size(), triangles, triangles.size(),
             vertex_numbers, triangle_numbers, scale, positions, indices, ancestors);
  return {{queue_.download(positions), queue_.download(indices)}, queue_.download(ancestors)};
}
