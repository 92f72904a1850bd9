#include "worker.hpp"

#include <algorithm>
#include <cmath>

namespace {

constexpr size_t points_per_item = 4;  // vectors
constexpr double trial_seconds = 0.02;

}  // namespace

Worker::Worker(const clkit::Device& device, const Problem& problem)
    : problem_(problem),
      lanes_(device.traits().vector_bytes / sizeof(float)),
      queue_(device),
      kernel_(clkit::Program(device, "potential.cl", {{"CLKIT_LANES", lanes_}, {"POINTS", points_per_item}})
                  .kernel("potential")),
      charges_(queue_.upload(problem.charges)),
      potentials_(device, clkit::element_count({problem.side, problem.pitch()})) {}

void Worker::start(size_t first_row, size_t rows) {
  first_row_ = first_row;
  rows_ = rows;
  const size_t items = problem_.pitch() / (lanes_ * points_per_item);
  const clkit::Traits& traits = queue_.device().traits();
  queue_.run(kernel_, clkit::cover(items * rows).groups(traits.cpu ? 1 : 64), charges_, charges_.size(),
             potentials_, items, first_row, rows, problem_.spacing());
  queue_.flush();  // or the driver may hold the kernel back until collect()
}

void Worker::collect(clkit::Span<float> grid) const {
  const size_t count = rows_ * problem_.pitch();
  queue_.read(potentials_.slice(0, count), clkit::Span(grid.data() + first_row_ * problem_.pitch(), count));
}

double Worker::measure_speed(clkit::Span<float> grid) {
  for (size_t rows = clkit::divide_up(problem_.side, 64);; rows = std::min(4 * rows, problem_.side)) {
    const auto trial = [&] {
      start(0, rows);
      collect(grid);
    };
    const double seconds = clkit::measure(queue_, trial, 1).seconds;
    if (seconds > trial_seconds || rows == problem_.side) return rows / seconds;
  }
}

void Worker::poison() const {
  queue_.fill(potentials_, NAN);
  queue_.finish();
}
