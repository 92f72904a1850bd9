#include <clkit/sample/viewer.hpp>

#include <cfloat>

#include "scene.hpp"

namespace {

/// `rows` count through y and z.
std::vector<double> step_on_host(const Grid& grid, const std::vector<float>& previous,
                                 const std::vector<float>& now, const std::vector<float>& courant2,
                                 const std::vector<size_t>& rows) {
  constexpr double second_derivative[] = {-9, 128, -1008, 8064, -14350, 8064, -1008, 128, -9};  // over 5040
  std::vector<double> next;
  for (const size_t row : rows) {
    for (int x = 0; x < grid.side; ++x) {
      const size_t i = grid.index(x, row % grid.side, row / grid.side);
      double laplacian = 0;
      for (const int stride : {1, grid.row, grid.plane}) {
        for (int k = 0; k < 9; ++k) laplacian += second_derivative[k] * now[i + (k - Grid::radius) * stride];
      }
      next.push_back(2.0 * now[i] - previous[i] + courant2[i] * laplacian / 5040);
    }
  }
  return next;
}

std::vector<float> cells_of(const Grid& grid, const std::vector<float>& field,
                            const std::vector<size_t>& rows) {
  std::vector<float> cells;
  for (const size_t row : rows) {
    const float* first = &field[grid.index(0, row % grid.side, row / grid.side)];
    cells.insert(cells.end(), first, first + grid.side);
  }
  return cells;
}

}  // namespace

int main(int argc, char** argv) try {
  clkit::Frames frames;
  clkit::Viewer viewer;
  clkit::Sample sample(argc, argv,
                       "Sends a wave through a cube of --size cells a side, by finite differences.",
                       viewer.options(frames.options()));
  const clkit::Queue& queue = sample.queue();
  const clkit::Traits& traits = sample.device().traits();

  const size_t side = sample.size(viewer.sizes({13, 172, 380}, 124, 380));
  if (side > Grid::max_side)
    throw clkit::InputError(clkit::concat("--size: it must be at most ", Grid::max_side));
  const Grid grid(side);
  const std::vector<float> medium = make_medium(grid);
  const clkit::Buffer<float> courant2 = queue.upload(medium);
  clkit::Buffer<float> previous(sample.device(), grid.size()), now(sample.device(), grid.size()),
      next(sample.device(), grid.size());

  // A CPU is better at following a few streams through memory than at marching across it.
  const size_t lanes = traits.vector_bytes / sizeof(float), run = traits.cpu ? 1 : 16;
  const clkit::Program program(sample.device(), "wave.cl", {{"CLKIT_LANES", lanes}, {"RUN", run}},
                               "-cl-denorms-are-zero");
  const clkit::Kernel step_cells = program.kernel("step_cells"),
                      step_columns = program.kernel("step_columns");
  const auto step = [&] {
    const clkit::Range columns =
        clkit::cover(clkit::divide_up(side, lanes), side, clkit::divide_up(side, run));
    queue.run(step_columns, columns, previous, now, courant2, next, grid);
  };
  const auto start_waves = [&] {
    queue.write(make_waves(grid, -1), previous);
    queue.write(make_waves(grid, 0), now);
    queue.fill(next, 0);
  };
  const auto simulate = [&](size_t steps) {
    for (size_t i = 0; i < steps; ++i) {
      step();
      std::swap(previous, now);
      std::swap(now, next);
    }
  };

  if (viewer.wanted()) {
    Section section(queue, grid, courant2);
    size_t steps = 1 + side / 200;
    const auto draw = [&] { viewer.inspect(section.draw(now)); };
    viewer.slider(clkit::option("steps", steps, "for each frame").between(1, 20));
    viewer.slider(clkit::option("z", section.z, "the plane that is shown").between(0, side));
    return viewer.run(
        sample, "Drag to move, scroll to zoom.", draw, [&] { simulate(steps); }, start_waves);
  }

  // The check starts from noise, in which every term of the stencil matters at every cell.
  const auto noise = [&](int, int, int) { return sample.random().real(-1, 1); };
  const std::vector<float> older = grid.field(noise), newer = grid.field(noise);
  queue.write(older, previous);
  queue.write(newer, now);

  clkit::Ladder ladder(sample);
  ladder.add("cells", [&] {
    queue.run(step_cells, clkit::cover(side, side, side), previous, now, courant2, next, grid);
  });
  ladder.add("columns", step);

  // The terms add up to at most 6 in size, and the longest chain has about ten roundings.
  const clkit::CheckedRows rows(sample, {side, side}, 2'000'000 / side);
  clkit::HostClock host;
  const auto expected =
      host.time([&] { return step_on_host(grid, older, newer, medium, rows.numbers); }, rows.share());
  ladder.check({next}, [&] {
    return clkit::compare(cells_of(grid, queue.download(next), rows.numbers), expected, {30 * FLT_EPSILON});
  });

  const double cells = 1.0 * side * side * side;
  const clkit::Work work =
      clkit::Work().bytes(4 * sizeof(float) * cells).flops(33 * cells).items(cells, "cells");
  host.report(sample, work);
  ladder.time(work);

  if (frames.wanted()) {
    start_waves();
    frames.write(sample, [&, section = Section(queue, grid, courant2)] {
      clkit::Picture picture = section.draw(now).download(queue);
      simulate(1 + side / 30);
      return picture;
    });
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
