#include "reference.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace {

using Vector = std::array<double, 3>;
using Cell = std::array<int, 3>;

Vector vector_of(const clkit::float4& value) { return {value.x, value.y, value.z}; }

/// The balls of each cell, as a linked list. A border of empty cells lies around the tank.
class Grid {
 public:
  Grid(const Tank& tank, const Balls& balls)
      : size_{tank.cells.x + 2, tank.cells.y + 2, tank.cells.z + 2},
        first_(size_[0] * size_[1] * size_[2], none) {
    for (const clkit::float4& position : balls.positions) {
      int& first = first_[cell_at(vector_of(position))];
      next_.push_back(first);
      first = next_.size() - 1;
    }
  }

  template <class Visitor>
  void visit_near(const Vector& position, Visitor visit) const {
    const int own = cell_at(position);
    for (int near = 0; near < 27; ++near) {
      const int cell = own + ((near / 9 - 1) * size_[1] + near / 3 % 3 - 1) * size_[0] + near % 3 - 1;
      for (int ball = first_[cell]; ball != none; ball = next_[ball]) visit(ball);
    }
  }

 private:
  static constexpr int none = -1;

  int cell_at(const Vector& position) const {
    const auto index = [&](int axis) { return std::clamp<int>(position[axis] + 1, 1, size_[axis] - 2); };
    return (index(2) * size_[1] + index(1)) * size_[0] + index(0);
  }

  Cell size_;
  std::vector<int> first_, next_;
};

}  // namespace

Balls step_on_host(const Tank& tank, const Balls& balls) {
  const Grid grid(tank, balls);
  const Cell walls = {tank.cells.x, tank.cells.y, tank.cells.z};
  Balls next = balls;
  for (size_t i = 0; i < balls.positions.size(); ++i) {
    const Vector position = vector_of(balls.positions[i]), velocity = vector_of(balls.velocities[i]);
    Vector force = {0, -tank.gravity, 0};
    for (int axis = 0; axis < 3; ++axis) {
      const double depth = std::clamp(position[axis], 0.5, walls[axis] - 0.5) - position[axis];
      force[axis] += tank.stiffness * depth - tank.damping * std::fabs(depth) * velocity[axis];
    }
    grid.visit_near(position, [&](int other) {
      const Vector place = vector_of(balls.positions[other]), motion = vector_of(balls.velocities[other]);
      double squared = 0;
      for (int axis = 0; axis < 3; ++axis)
        squared += (position[axis] - place[axis]) * (position[axis] - place[axis]);
      if (squared == 0 || squared >= 1) return;
      const double distance = std::sqrt(squared);
      for (int axis = 0; axis < 3; ++axis) {
        force[axis] += (1 - distance) * (tank.stiffness * (position[axis] - place[axis]) / distance +
                                         tank.damping * (motion[axis] - velocity[axis]));
      }
    });

    const auto speed = [&](int axis) -> float { return velocity[axis] + force[axis]; };
    const auto moved = [&](int axis) -> float { return position[axis] + speed(axis); };
    next.velocities[i] = {speed(0), speed(1), speed(2), 0};
    next.positions[i] = {moved(0), moved(1), moved(2), balls.positions[i].w};
  }
  return next;
}

clkit::Verdict compare_balls(const Balls& got, const Balls& expected) {
  // An overlap is right to a few roundings of 1, and a dozen contacts add theirs up.
  constexpr double force_error = 16 * FLT_EPSILON;
  clkit::Comparison comparison;
  std::vector<bool> seen(expected.positions.size());
  for (size_t i = 0; i < got.positions.size(); ++i) {
    const float number = got.positions[i].w;
    if (!(number >= 0 && number < seen.size()) || seen[number]) return {false, "a ball was lost"};
    seen[number] = true;
    const Vector position = vector_of(expected.positions[number]),
                 velocity = vector_of(expected.velocities[number]);
    for (int axis = 0; axis < 3; ++axis) {
      comparison.add(i, vector_of(got.velocities[i])[axis], velocity[axis], force_error);
      comparison.add(i, vector_of(got.positions[i])[axis], position[axis],
                     force_error + 2 * FLT_EPSILON * std::fabs(position[axis]));
    }
  }
  return comparison;
}
