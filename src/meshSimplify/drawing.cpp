#include "drawing.hpp"

#include "geometry.hpp"

namespace {

constexpr int panel_size = 640, canvas_size = 2 * panel_size;  // four samples smooth each pixel
constexpr size_t most_outlined = 50000;               // triangles; the edges of more would hide the shape
constexpr double background = 255, edge_width = 0.6;  // on each side, in pixels of the canvas

/// Looks at a model from a little above its broadest side. Gives pixels, with z toward the viewer.
class Camera {
 public:
  explicit Camera(const clkit::Mesh& mesh) {
    const Point size = bounds_of(mesh).size();
    toward_ = unit(size.z <= std::min(size.x, size.y) ? Point{0.2, 0.3, 1}
                   : size.x <= size.y                 ? Point{1, 0.3, 0.2}
                                                      : Point{0.2, 1, 0.6});
    right_ = unit(cross({0, 1, 0}, toward_));
    Box seen;
    for (const clkit::float3& vertex : mesh.vertices) seen.include(turned(point_of(vertex)));
    centre_ = 0.5 * (seen.low + seen.high);
    zoom_ = 0.94 * canvas_size / std::max({seen.size().x, seen.size().y, 1e-300});
  }

  Point project(const Point& point) const {
    return zoom_ * (turned(point) - centre_) + Point{canvas_size / 2.0, canvas_size / 2.0, 0};
  }

 private:
  Point turned(const Point& point) const {
    return {dot(point, right_), dot(point, cross(right_, toward_)), dot(point, toward_)};
  }

  Point toward_, right_, centre_;
  double zoom_;
};

struct Pixel {
  float depth = -INFINITY, shade = background;
};

void draw_triangle(const Corners& corners, bool shows_edges, std::vector<Pixel>& canvas) {
  const Point normal = area_normal(corners);
  if (normal.z == 0) return;
  const double shade = 70 + 165 * std::fabs(dot(unit(normal), unit({-0.35, -0.5, 1})));
  Box box;
  for (const Point& corner : corners) box.include(corner);
  const auto pixel_from = [](double edge) -> int {
    return std::clamp<double>(std::ceil(edge), 0, canvas_size);
  };

  for (int y = pixel_from(box.low.y); y < pixel_from(box.high.y); ++y) {
    for (int x = pixel_from(box.low.x); x < pixel_from(box.high.x); ++x) {
      double depth = 0, to_edge = INFINITY;
      for (int k = 0; k < 3; ++k) {
        const Point &from = corners[(k + 1) % 3], edge = corners[(k + 2) % 3] - from;
        const double weight = (edge.x * (y - from.y) - edge.y * (x - from.x)) / normal.z;
        depth += weight * corners[k].z;
        to_edge = std::min(to_edge, weight * std::fabs(normal.z) / std::hypot(edge.x, edge.y));
      }
      Pixel& pixel = canvas[y * canvas_size + x];
      if (to_edge < 0 || depth < pixel.depth) continue;
      pixel.depth = depth;
      pixel.shade = shows_edges && to_edge < edge_width ? 0.5 * shade : shade;
    }
  }
}

void draw_panel(const clkit::Mesh& mesh, const Camera& camera, int left, clkit::Picture& picture) {
  std::vector<Pixel> canvas(canvas_size * canvas_size);
  for (size_t triangle = 0; triangle < mesh.triangle_count(); ++triangle) {
    const Corners corners = corners_of(mesh, triangle);
    draw_triangle({camera.project(corners[0]), camera.project(corners[1]), camera.project(corners[2])},
                  mesh.triangle_count() <= most_outlined, canvas);
  }
  for (int y = 0; y < panel_size; ++y) {
    for (int x = 0; x < panel_size; ++x) {
      const Pixel *upper = &canvas[2 * (y * canvas_size + x)], *lower = upper + canvas_size;
      picture.values[y * picture.width + left + x] =
          (upper[0].shade + upper[1].shade + lower[0].shade + lower[1].shade) / 4;
    }
  }
}

}  // namespace

clkit::Picture draw_before_and_after(const clkit::Mesh& before, const clkit::Mesh& after) {
  const Camera camera(before);
  clkit::Picture picture(2 * panel_size, panel_size, 1);
  draw_panel(before, camera, 0, picture);
  draw_panel(after, camera, panel_size, picture);
  return picture;
}
