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

  Corners project(Corners corners) const {
    for (Point& corner : corners)
      corner = zoom_ * (turned(corner) - centre_) + Point{canvas_size / 2.0, canvas_size / 2.0, 0};
    return corners;
  }

 private:
  Point turned(const Point& point) const {
    return {dot(point, right_), dot(point, cross(right_, toward_)), dot(point, toward_)};
  }

  Point toward_, right_, centre_;
  double zoom_;
};

struct Pixel {
  float depth = -INFINITY;
  uint32_t triangle = UINT32_MAX;
};

int pixel_from(double edge) { return std::clamp<double>(std::ceil(edge), 0, canvas_size); }

/// Claims the pixels in which the triangle is the nearest so far. It goes by rows, from edge to edge, so a
/// sliver costs little however long it is.
void claim_pixels(Corners corners, uint32_t triangle, std::vector<Pixel>& canvas) {
  if (area_normal(corners).z == 0) return;
  std::sort(corners.begin(), corners.end(), [](const Point& a, const Point& b) { return a.y < b.y; });
  const auto& [top, middle, bottom] = corners;
  for (int y = pixel_from(top.y); y < pixel_from(bottom.y); ++y) {
    const auto crossing = [&](const Point& from, const Point& to) {
      return from + (y - from.y) / (to.y - from.y) * (to - from);
    };
    Point left = crossing(top, bottom),
          right = y < middle.y ? crossing(top, middle) : crossing(middle, bottom);
    if (right.x < left.x) std::swap(left, right);

    const int first = pixel_from(left.x), end = pixel_from(right.x);
    const double slope = (right.z - left.z) / (right.x - left.x);
    const float step = slope;
    float depth = left.z + slope * (first - left.x);
    for (int x = first; x < end; ++x, depth += step) {
      Pixel& pixel = canvas[y * canvas_size + x];
      if (depth >= pixel.depth) pixel = {depth, triangle};
    }
  }
}

double shade_at(int x, int y, const Corners& corners, bool shows_edges) {
  const double shade = 70 + 165 * std::fabs(dot(unit(area_normal(corners)), unit({-0.35, -0.5, 1})));
  for (int k = 0; k < 3 && shows_edges; ++k) {
    const Point &from = corners[k], edge = corners[(k + 1) % 3] - from;
    const double to_edge =
        std::fabs(edge.x * (y - from.y) - edge.y * (x - from.x)) / length({edge.x, edge.y, 0});
    if (to_edge < edge_width) return 0.5 * shade;
  }
  return shade;
}

/// Finds each pixel's triangle first, and so shades it once however many cover it.
void draw_panel(const clkit::Mesh& mesh, const Camera& camera, int left, clkit::Picture& picture) {
  std::vector<Pixel> canvas(canvas_size * canvas_size);
  for (uint32_t triangle = 0; triangle < mesh.triangle_count(); ++triangle)
    claim_pixels(camera.project(corners_of(mesh, triangle)), triangle, canvas);

  const auto shade = [&](int x, int y) {
    const uint32_t triangle = canvas[y * canvas_size + x].triangle;
    if (triangle == UINT32_MAX) return background;
    return shade_at(x, y, camera.project(corners_of(mesh, triangle)), mesh.triangle_count() <= most_outlined);
  };
  for (int y = 0; y < canvas_size; y += 2) {
    for (int x = 0; x < canvas_size; x += 2) {
      picture.values[y / 2 * picture.width + left + x / 2] =
          (shade(x, y) + shade(x + 1, y) + shade(x, y + 1) + shade(x + 1, y + 1)) / 4;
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
