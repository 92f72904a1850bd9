#include <clkit/sample/pictures.hpp>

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
  clkit::Sample sample(argc, argv,
                       "Sends a wave through a cube of --size cells a side, by finite differences.",
                       frames.options());
  const clkit::Queue& queue = sample.queue();
  const clkit::Traits& traits = sample.device().traits();

  const size_t side = sample.size({13, 172, 380});
  if (side > Grid::max_side)
    throw clkit::InputError(clkit::concat("--size: it must be at most ", Grid::max_side));
  const Grid grid(side);
  clkit::Buffer<float> next(sample.device(), grid.size());

  // The check starts from noise, in which every term of the stencil matters at every cell.
  const auto noise = [&](int, int, int) { return sample.random().real(-1, 1); };
  const std::vector<float> older = grid.field(noise), newer = grid.field(noise), medium = make_medium(grid);
  clkit::Buffer<float> previous = queue.upload(older), now = queue.upload(newer),
                       courant2 = queue.upload(medium);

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
    queue.write(make_waves(grid, -1), previous);
    queue.write(make_waves(grid, 0), now);
    queue.fill(next, 0);
  }
  frames.write(sample, [&] {
    const std::vector<float> middle = queue.download(now.slice(grid.index(0, 0, side / 2), grid.plane));
    for (size_t i = 0; i <= side / 30; ++i) {
      step();
      std::swap(previous, now);
      std::swap(now, next);
    }
    return draw(grid, middle);
  });
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
