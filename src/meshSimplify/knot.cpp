#include "knot.hpp"

#include "geometry.hpp"

namespace {

Point centre_line(double along) {
  return {std::sin(along) + 2 * std::sin(2 * along), std::cos(along) - 2 * std::cos(2 * along),
          -std::sin(3 * along)};
}

double tube_radius(double along, double around) {
  const double ridges = 1 - std::fabs(std::sin(2.5 * around + 12 * along));
  const double studs = std::pow(std::max(0.0, std::sin(6 * around) * std::sin(54 * along)), 2);
  const double zone = std::sin(3 * along + 1);
  return 0.46 + 0.13 * zone * zone * (zone > 0 ? ridges : studs);
}

}  // namespace

clkit::Mesh make_knot(size_t triangles) {
  const uint32_t sides = std::max(4.0, std::round(std::sqrt(triangles / 16.0)));
  const uint32_t rings = std::max<size_t>(12, triangles / (2 * sides));
  const auto vertex = [&](uint32_t ring, uint32_t side) { return ring % rings * sides + side % sides; };

  clkit::Mesh mesh;
  for (uint32_t ring = 0; ring < rings; ++ring) {
    const double along = 2 * M_PI * ring / rings;
    const Point tangent = unit(centre_line(along + 1e-4) - centre_line(along - 1e-4));
    const Point across = unit(cross(tangent, {0, 0, 1})), up = cross(across, tangent);
    for (uint32_t side = 0; side < sides; ++side) {
      const double around = 2 * M_PI * side / sides;
      const Point point = centre_line(along) +
                          tube_radius(along, around) * (std::cos(around) * across + std::sin(around) * up);
      mesh.vertices.push_back(
          {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)});
      const uint32_t a = vertex(ring, side), b = vertex(ring + 1, side), c = vertex(ring + 1, side + 1),
                     d = vertex(ring, side + 1);
      mesh.indices.insert(mesh.indices.end(), {a, b, c, a, c, d});
    }
  }
  return mesh;
}
