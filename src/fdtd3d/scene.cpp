#include "scene.hpp"

#include <algorithm>
#include <cmath>

namespace {

// Lengths are in sides of the cube.
constexpr float ball_x = 0.45f, ball_radius = 0.2f, refractive_index = 1.4f;
constexpr float waves_x = 0.14f, wavelength = 0.055f;

float squared_distance_to_ball(float x, float y, float z) {
  return (x - ball_x) * (x - ball_x) + (y - 0.5f) * (y - 0.5f) + (z - 0.5f) * (z - 0.5f);
}

}  // namespace

std::vector<float> make_medium(const Grid& grid) {
  const float cell = 1.0f / grid.side;
  return grid.field([&](int x, int y, int z) {
    const bool inside = squared_distance_to_ball(x * cell, y * cell, z * cell) < ball_radius * ball_radius;
    return wave_speed * wave_speed / (inside ? refractive_index * refractive_index : 1);
  });
}

std::vector<float> make_waves(const Grid& grid, int step) {
  std::vector<float> along(grid.side), across(grid.side);
  for (int i = 0; i < grid.side; ++i) {
    const double periods = (1.0 * (i - wave_speed * step) / grid.side - waves_x) / wavelength;
    along[i] = std::sin(2 * M_PI * periods) * std::exp(-std::pow(std::min(std::fabs(periods) / 1.9, 2.0), 4));
    across[i] = std::exp(-std::pow((1.0 * i / grid.side - 0.5) / 0.4, 8));
  }
  return grid.field([&](int x, int y, int z) { return along[x] * across[y] * across[z]; });
}

clkit::Picture draw(const Grid& grid, const std::vector<float>& cells) {
  constexpr float crest[] = {1.6f, 0.6f, 0.15f}, trough[] = {0.12f, 0.65f, 1.6f};
  constexpr float air[] = {8, 10, 22}, glass[] = {36, 42, 62};
  clkit::Picture picture(640, 640, 3);
  for (size_t pixel = 0; pixel < picture.pixels(); ++pixel) {
    const size_t column = pixel % picture.width, row = pixel / picture.width;
    const float x = 1.0f * column / picture.width, y = 1.0f * row / picture.height;

    const int left = x * grid.side, top = y * grid.side;
    const auto between = [](float a, float b, float share) { return a + share * (b - a); };
    const auto along = [&](const float* cell) { return between(cell[0], cell[1], x * grid.side - left); };
    const float* corner = &cells[top * grid.row + left];
    const float value = between(along(corner), along(corner + grid.row), y * grid.side - top);

    const float* background = squared_distance_to_ball(x, y, 0.5f) < ball_radius * ball_radius ? glass : air;
    for (int channel = 0; channel < 3; ++channel) {
      const float light = std::fabs(value) * (value > 0 ? crest : trough)[channel];
      picture.values[3 * pixel + channel] =
          between(255, background[channel], std::fmin(std::exp(-light), 1.0f));
    }
  }
  return picture;
}
