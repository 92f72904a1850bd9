#include "galaxies.hpp"

#include <algorithm>
#include <cmath>

namespace {

constexpr double core_mass = 0.45, disc_mass = 0.05, disc_radius = 0.55;

/// The first galaxy's. The second starts opposite, and its disc is tilted.
constexpr double start_x = -1.0, start_y = -0.1, speed_x = 0.34, speed_y = -0.28, tilt = 0.7;

clkit::float4 rounded(double x, double y, double z, double w) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
}

}  // namespace

Galaxies::Galaxies(size_t count, clkit::Random& random) : bodies(count), velocities(count) {
  for (size_t i = 0; i < count; ++i) {
    const bool is_core = i + 2 >= count;
    const double side = i % 2 == 0 ? 1 : -1, slant = i % 2 * tilt;

    // A star is on a circular orbit round the core and the part of the disc inside it.
    const double share = is_core ? 0 : random.real(0, 1), radius = share * disc_radius;
    const double angle = random.real(0, 2 * M_PI), height = 0.02 * radius * random.normal();
    const double speed =
        radius * std::sqrt((core_mass + share * disc_mass) / std::pow(radius * radius + softening, 1.5));
    const double x = radius * std::cos(angle), y = radius * std::sin(angle);
    const double vx = -speed * std::sin(angle), vy = speed * std::cos(angle);

    bodies[i] = rounded(side * start_x + x, side * start_y + y * std::cos(slant),
                        y * std::sin(slant) + height, is_core ? core_mass : 2 * disc_mass / count);
    velocities[i] =
        rounded(side * speed_x + vx, side * speed_y + vy * std::cos(slant), vy * std::sin(slant), 0);
  }
}

clkit::Picture draw(const std::vector<clkit::float4>& bodies) {
  constexpr float pixels_per_unit = 190;
  constexpr float tints[2][3] = {{0.3f, 0.6f, 1.3f}, {1.3f, 0.62f, 0.25f}}, night[3] = {4, 5, 14};
  clkit::Picture picture(960, 640, 3);

  // Each star adds a sharp point and a faint halo.
  std::vector<float> light(picture.values.size());
  const float brightness = std::min(36'000.0f / bodies.size(), 2.0f);
  for (size_t i = 0; i < bodies.size(); ++i) {
    const float x = picture.width / 2.0f + pixels_per_unit * bodies[i].x;
    const float y = picture.height / 2.0f - pixels_per_unit * bodies[i].y;
    if (!(x > 4 && x < picture.width - 4 && y > 4 && y < picture.height - 4)) continue;
    for (int near = 0; near < 49; ++near) {
      const int column = static_cast<int>(x) + near % 7 - 3, row = static_cast<int>(y) + near / 7 - 3;
      const float spread = 1 + 1.5f * ((column - x) * (column - x) + (row - y) * (row - y));
      for (int channel = 0; channel < 3; ++channel)
        light[3 * (row * picture.width + column) + channel] +=
            brightness * tints[i % 2][channel] / (spread * std::sqrt(spread));
    }
  }
  for (size_t i = 0; i < light.size(); ++i)
    picture.values[i] = 255 - (255 - night[i % 3]) / (1 + 0.6f * light[i]);
  return picture;
}
