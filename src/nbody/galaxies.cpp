#include "galaxies.hpp"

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

Sky::Sky(const clkit::Queue& queue)
    : queue_(queue),
      program_(queue.device(), "draw.cl"),
      light_(queue.device(), 2 * width * height),
      pixels_(queue.device(), width * height) {
  queue.fill(light_, 0);
}

clkit::Pixels Sky::draw(const clkit::Buffer<clkit::float4>& bodies, const clkit::Orbit& orbit) const {
  queue_.run(program_.kernel("shine"), clkit::cover(bodies.size()), bodies, bodies.size(),
             orbit.camera({}, 3.4f, width, height), light_);
  queue_.run(program_.kernel("expose"), clkit::cover(pixels_.size()), light_, pixels_, pixels_.size());
  return {pixels_, width, height};
}
