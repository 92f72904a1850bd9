// A short train of plane waves meets a glass ball, which brings it to a focus.
#pragma once

#include <clkit/io/picture.hpp>

#include "grid.hpp"

/// In cells for each step. The scheme is stable up to 0.45.
constexpr float wave_speed = 0.4f;

/// The square of the speed in each cell.
std::vector<float> make_medium(const Grid& grid);

/// The waves at this step, before they reach the ball.
std::vector<float> make_waves(const Grid& grid, int step);

/// The plane through the middle of the ball: `cells` is that plane of the field, from its first cell on.
clkit::Picture draw(const Grid& grid, const std::vector<float>& cells);
