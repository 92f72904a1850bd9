// Points on the host, in double precision.
#pragma once

#include <clkit/io/triangle_mesh.hpp>

#include <algorithm>
#include <array>
#include <cmath>

struct Point {
  double x = 0, y = 0, z = 0;

  double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

inline Point operator+(const Point& a, const Point& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Point operator-(const Point& a, const Point& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Point operator*(double factor, const Point& a) { return {factor * a.x, factor * a.y, factor * a.z}; }
inline double dot(const Point& a, const Point& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Point cross(const Point& a, const Point& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(const Point& a) { return std::sqrt(dot(a, a)); }
inline Point unit(const Point& a) { return 1 / length(a) * a; }

using Corners = std::array<Point, 3>;

inline Point point_of(const clkit::float3& vertex) { return {vertex.x, vertex.y, vertex.z}; }

inline Corners corners_of(const clkit::Mesh& mesh, size_t triangle) {
  const auto corner = [&](size_t k) { return point_of(mesh.vertices[mesh.indices[3 * triangle + k]]); };
  return {corner(0), corner(1), corner(2)};
}

/// As long as twice the triangle's area.
inline Point area_normal(const Corners& corners) {
  return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

struct Box {
  Point low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};

  void include(const Point& point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }
  Point size() const { return high - low; }
};

inline Box bounds_of(const clkit::Mesh& mesh) {
  Box box;
  for (const clkit::float3& vertex : mesh.vertices) box.include(point_of(vertex));
  return box;
}
