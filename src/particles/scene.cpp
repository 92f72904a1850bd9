#include "scene.hpp"

#include <algorithm>
#include <cmath>

Scene::Scene(size_t count, clkit::Random& random) {
  const int side = std::ceil(std::cbrt(count / 1.5)), layers = clkit::divide_up(count, side * side);
  // Gravity is such that the whole column squeezes its lowest ball by a twentieth.
  tank = {{3 * side + 1, layers + side / 2 + 1, side + 1, 1}, 0.25f, 0.25f, 0.25f / 20 / (layers + 10)};

  for (size_t i = 0; i < count; ++i) {
    const auto place = [&](size_t index) -> float { return 0.5 + index + random.real(-0.04, 0.04); };
    const auto speed = [&]() -> float { return random.real(-0.01, 0.01); };
    balls.positions.push_back(
        {place(i % side), place(i / side / side), place(i / side % side), static_cast<float>(i)});
    balls.velocities.push_back({speed(), speed(), speed(), 0});
  }
}

namespace {

/// Looks into the tank from above and to the right, without perspective.
struct View {
  View(const Tank& tank, const clkit::Picture& picture)
      : scale(std::min(0.80f * picture.width / tank.cells.x, 0.72f * picture.height / tank.cells.y)),
        middle{tank.cells.x / 2.0f, tank.cells.y * 0.36f, tank.cells.z / 2.0f},
        centre{picture.width / 2.0f, picture.height / 2.0f} {}

  /// The pixel in x and y, and in z how near the point is, in pixels too.
  clkit::float3 project(const clkit::float4& point) const {
    const float x = point.x - middle.x, y = point.y - middle.y, z = point.z - middle.z;
    const float across = 0.94f * x - 0.34f * z, towards = 0.34f * x + 0.94f * z;
    return {centre.x + scale * across, centre.y - scale * (0.92f * y - 0.39f * towards),
            scale * (0.39f * y + 0.92f * towards)};
  }

  float scale;
  clkit::float3 middle;
  clkit::float2 centre;
};

}  // namespace

clkit::Picture draw(const Tank& tank, const std::vector<clkit::float4>& positions) {
  constexpr float layer_colours[][3] = {
      {40, 90, 200}, {30, 180, 200}, {245, 240, 220}, {255, 190, 50}, {235, 70, 60}};
  clkit::Picture picture(960, 640, 3);
  for (size_t i = 0; i < picture.values.size(); ++i) picture.values[i] = 16 + i % 3 * 9;
  std::vector<float> nearest(picture.pixels(), -INFINITY);

  const View view(tank, picture);
  const float radius = std::max(view.scale / 2, 0.75f);
  for (const clkit::float4& position : positions) {
    const clkit::float3 centre = view.project(position);
    const bool is_visible = centre.x > radius && centre.x < picture.width - radius && centre.y > radius &&
                            centre.y < picture.height - radius;
    if (!is_visible || !(position.w >= 0 && position.w < positions.size())) continue;
    const float* colour = layer_colours[static_cast<size_t>(position.w) * 10 / positions.size() % 5];

    for (int row = centre.y - radius; row < centre.y + radius; ++row) {
      for (int column = centre.x - radius; column < centre.x + radius; ++column) {
        const float x = (column - centre.x) / radius, y = (row - centre.y) / radius;
        if (x * x + y * y >= 1) continue;
        const float z = std::sqrt(1 - x * x - y * y);
        const size_t pixel = row * picture.width + column;
        if (centre.z + radius * z <= nearest[pixel]) continue;
        nearest[pixel] = centre.z + radius * z;
        const float light = 0.3f + 0.7f * std::max(0.74f * z - 0.3f * x - 0.6f * y, 0.0f);
        for (int channel = 0; channel < 3; ++channel)
          picture.values[3 * pixel + channel] = light * colour[channel];
      }
    }
  }
  return picture;
}
