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

Glass::Glass(const clkit::Queue& queue, const Tank& tank, const clkit::Buffer<clkit::float4>& positions)
    : queue_(queue),
      cells_(tank.cells),
      positions_(positions),
      program_(queue.device(), "draw.cl"),
      pixels_(queue.device(), width * height) {}

clkit::Camera Glass::camera() const {
  const float span = std::max(cells_.x / 0.8f * height / width, cells_.y / 0.72f);
  return orbit.camera({cells_.x / 2.0f, cells_.y * 0.36f, cells_.z / 2.0f}, span, width, height);
}

clkit::Pixels Glass::draw() const {
  const size_t n = positions_.size();
  const float reach = std::hypot(cells_.x, cells_.y, cells_.z);
  queue_.fill(pixels_, 0);
  queue_.run(program_.kernel("mark_balls"), clkit::cover(n), positions_, n, camera(), reach, pixels_);
  queue_.run(program_.kernel("shade"), clkit::cover(pixels_.size()), pixels_, pixels_.size());
  return {pixels_, width, height};
}

void Glass::stir(const clkit::Buffer<clkit::float4>& velocities, const clkit::Input& input, int steps) const {
  if (!input.dragged) return;
  queue_.run(program_.kernel("stir"), clkit::cover(positions_.size()), positions_, velocities,
             positions_.size(), camera(), clkit::float2{input.pointer.x * width, input.pointer.y * height},
             clkit::float2{input.drag.x * width / steps, input.drag.y * height / steps});
}
