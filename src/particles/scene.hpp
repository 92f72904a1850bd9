#pragma once

#include <clkit/sample/viewer.hpp>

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

/// Looks into the tank, at first from above and to the right. The balls stay on the device.
class Glass {
 public:
  Glass(const clkit::Queue& queue, const Tank& tank, const clkit::Buffer<clkit::float4>& positions);

  clkit::Pixels draw() const;
  /// The balls under the pointer move with it, over this many steps.
  void stir(const clkit::Buffer<clkit::float4>& velocities, const clkit::Input& input, int steps) const;

  clkit::Orbit orbit{0.35f, 0.4f};

 private:
  static constexpr size_t width = 960, height = 640;
  clkit::Camera camera() const;

  clkit::Queue queue_;
  clkit::int4 cells_;
  clkit::Buffer<clkit::float4> positions_;
  clkit::Program program_;
  clkit::Buffer<uint32_t> pixels_;
};
