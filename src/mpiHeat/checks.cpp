#include "checks.hpp"

#include "cluster.hpp"

#include <clkit/base/text.hpp>

#include <cfloat>
#include <cmath>

namespace {

constexpr double rounding_of_a_step = 4 * FLT_EPSILON;  // of the largest value that went into it

/// `magnitude` grows to the largest initial value that the result depends on.
double value_after(const InitialField& initial, Triple cell, double rate, size_t steps, double& magnitude) {
  if (!initial.wrap(cell)) return 0;
  if (steps == 0) {
    const double value = initial.at(cell);
    magnitude = std::fmax(magnitude, std::fabs(value));
    return value;
  }
  double value = (1 - 6 * rate) * value_after(initial, cell, rate, steps - 1, magnitude);
  for (int side = 0; side < 6; ++side) {
    Triple neighbour = cell;
    neighbour[side / 2] += side % 2 == 0 ? -1 : 1;
    value += rate * value_after(initial, neighbour, rate, steps - 1, magnitude);
  }
  return value;
}

}  // namespace

clkit::Verdict check_cells(const InitialField& initial, const Block& block, const std::vector<float>& values,
                           const std::vector<size_t>& positions, double rate, size_t steps) {
  clkit::Comparison comparison;
  for (const size_t position : positions) {
    const int x = position % block.size[0], y = position / block.size[0] % block.size[1];
    const int z = position / block.size[0] / block.size[1];
    double magnitude = 0;
    const double expected = value_after(initial, {block.start[0] + x, block.start[1] + y, block.start[2] + z},
                                        rate, steps, magnitude);
    comparison.add(position, values[position], expected, steps * (rounding_of_a_step * magnitude + FLT_MIN));
  }

  const clkit::Verdict own = comparison;
  const uint64_t wrong_ranks = cluster::sum(uint64_t{!own.passed});
  if (wrong_ranks > 0)
    return {false, clkit::concat("wrong on ", wrong_ranks, " ranks; rank 0: ", own.detail)};
  return {true, (cluster::size() > 1 ? "on every rank; rank 0: " : "") + own.detail};
}

clkit::Verdict check_decay(const InitialField& initial, const Block& block, const std::vector<float>& values,
                           double rate, size_t steps) {
  // The longest wave, for it is the last to fade.
  const Grid& grid = initial.grid();
  std::vector<double> wave[3];
  double factor = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double angle = grid.periodic ? 2 * M_PI / grid.size[axis] : M_PI / (grid.size[axis] + 1);
    for (int i = 0; i < grid.size[axis]; ++i)
      wave[axis].push_back(grid.periodic ? std::cos(angle * i) : std::sin(angle * (i + 1)));
    factor -= 2 * rate * (1 - std::cos(angle));
  }

  double before = 0, after = 0, magnitude = 0;
  block.for_each_cell([&](const Triple& cell, size_t index) {
    const double weight = wave[0][cell[0]] * wave[1][cell[1]] * wave[2][cell[2]], start = initial.at(cell);
    before += weight * start;
    after += weight * values[index];
    magnitude += std::fabs(start) + FLT_MIN;
  });
  const double got = cluster::sum(after), expected = cluster::sum(before) * std::pow(factor, steps);
  const double allowed = steps * FLT_EPSILON * cluster::sum(magnitude);
  return {std::fabs(got - expected) <= allowed, clkit::format("%.8g, in theory %.8g", got, expected)};
}
