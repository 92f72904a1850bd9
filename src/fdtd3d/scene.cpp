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

Section::Section(const clkit::Queue& queue, const Grid& grid, const clkit::Buffer<float>& courant2)
    : z(grid.side / 2),
      queue_(queue),
      grid_(grid),
      courant2_(courant2),
      kernel_(clkit::Program(queue.device(), "draw.cl").kernel("draw")),
      pixels_(queue.device(), size * size) {}

clkit::Pixels Section::draw(const clkit::Buffer<float>& field) const {
  queue_.run(kernel_, clkit::cover(size, size), field, courant2_, wave_speed * wave_speed,
             grid_.index(0, 0, std::min(z, grid_.side - 1)), grid_.side, grid_.row, pixels_, size);
  return {pixels_, size, size};
}
