// A short train of plane waves meets a glass ball, which brings it to a focus.
#pragma once

#include <clkit/sample/viewer.hpp>

#include "grid.hpp"

/// In cells for each step. The scheme is stable up to 0.45.
constexpr float wave_speed = 0.4f;

/// The square of the speed in each cell.
std::vector<float> make_medium(const Grid& grid);

/// The waves at this step, before they reach the ball.
std::vector<float> make_waves(const Grid& grid, int step);

/// Draws one plane of the field on the device.
class Section {
 public:
  Section(const clkit::Queue& queue, const Grid& grid, const clkit::Buffer<float>& courant2);
  clkit::Pixels draw(const clkit::Buffer<float>& field) const;

  int z;  // at first, through the middle of the ball

 private:
  static constexpr size_t size = 640;

  clkit::Queue queue_;
  Grid grid_;
  clkit::Buffer<float> courant2_;
  clkit::Kernel kernel_;
  clkit::Buffer<uint32_t> pixels_;
};
