#include <clkit/io/polygon.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace clkit::detail {
namespace {

struct Corner {
  double x, y;
  uint32_t vertex;
};

/// Positive if the path turns left.
double turn(const Corner& a, const Corner& b, const Corner& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The polygon as seen along the axis on which it looks largest, from the side where it runs anticlockwise.
std::vector<Corner> flatten(const Mesh& mesh, Span<const uint32_t> corners) {
  const auto position = [&](size_t corner) {
    const float3 &point = mesh.vertices[corners[corner % corners.size()]], &first = mesh.vertices[corners[0]];
    return std::array<double, 3>{point.x - first.x, point.y - first.y, point.z - first.z};
  };
  std::array<double, 3> area{};
  for (size_t corner = 0; corner < corners.size(); ++corner) {
    const std::array<double, 3> a = position(corner), b = position(corner + 1);
    for (int axis = 0; axis < 3; ++axis)
      area[axis] += a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
  }
  const auto smaller = [](double a, double b) { return std::fabs(a) < std::fabs(b); };
  const size_t axis = std::max_element(area.begin(), area.end(), smaller) - area.begin();

  std::vector<Corner> outline;
  for (size_t corner = 0; corner < corners.size(); ++corner) {
    const std::array<double, 3> point = position(corner);
    outline.push_back(
        {point[(axis + 1) % 3], point[(axis + 2) % 3] * (area[axis] < 0 ? -1 : 1), corners[corner]});
  }
  return outline;
}

/// Whether the triangle can be cut off: it turns left, and no other corner lies in it.
bool is_ear(const std::vector<Corner>& outline, const Corner& a, const Corner& b, const Corner& c) {
  const auto intrudes = [&](const Corner& point) {
    const auto is_at = [&](const Corner& corner) { return point.x == corner.x && point.y == corner.y; };
    return turn(a, b, point) >= 0 && turn(b, c, point) >= 0 && turn(c, a, point) >= 0 && !is_at(a) &&
           !is_at(b) && !is_at(c);
  };
  return turn(a, b, c) > 0 && std::none_of(outline.begin(), outline.end(), intrudes);
}

}  // namespace

void add_polygon(Mesh& mesh, Span<const uint32_t> corners) {
  if (corners.size() == 3) {
    mesh.indices.insert(mesh.indices.end(), corners.begin(), corners.end());
    return;
  }

  // A polygon that crosses itself may run out of ears. From then on any corner will do.
  std::vector<Corner> outline = flatten(mesh, corners);
  bool has_ears = true;
  for (size_t tip = 1, refused = 0; outline.size() >= 3; tip = (tip + 1) % outline.size()) {
    const size_t count = outline.size();
    const Corner &a = outline[(tip + count - 1) % count], &b = outline[tip], &c = outline[(tip + 1) % count];
    if (has_ears && !is_ear(outline, a, b, c)) {
      has_ears = ++refused < count;
      continue;
    }
    mesh.indices.insert(mesh.indices.end(), {a.vertex, b.vertex, c.vertex});
    outline.erase(outline.begin() + tip);
    refused = 0;
  }
}

}  // namespace clkit::detail
