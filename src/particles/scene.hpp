#pragma once

#include <clkit/sample/pictures.hpp>

/// As in particles.cl.
struct Tank {
  clkit::int4 cells;
  float stiffness, damping, gravity;

  size_t cell_count() const { return static_cast<size_t>(cells.x) * cells.y * cells.z; }
};

/// A position's w is the ball's number, which a float holds exactly up to max_count.
struct Balls {
  static constexpr size_t max_count = 1 << 24;
  std::vector<clkit::float4> positions, velocities;
};

/// A column of balls at one end of a tank, about to collapse. They are numbered from the bottom up.
struct Scene {
  Scene(size_t count, clkit::Random& random);

  Tank tank;
  Balls balls;
};

clkit::Picture draw(const Tank& tank, const std::vector<clkit::float4>& positions);
