#include "checks.hpp"
#include "cluster.hpp"
#include "solver.hpp"

#include <clkit/sample.hpp>

#include <algorithm>

namespace {

constexpr size_t recomputed_steps = 3, recomputed_cells = 10000;

Grid default_grid(const clkit::Sample& sample, clkit::Shape shape, bool periodic) {
  if (shape.empty()) {
    const size_t edge = sample.size({11, 200, 512});
    shape = sample.quick() ? clkit::Shape{edge, edge + 2, edge + 8} : clkit::Shape{edge, edge, edge};
  }
  if (shape.size() != 3) throw clkit::InputError("--shape: give three lengths, such as 100x200x300");
  if (shape[2] > longest_axis) throw clkit::InputError(clkit::concat("--size: the limit is ", longest_axis));
  Grid grid{{}, periodic};
  std::copy(shape.rbegin(), shape.rend(), grid.size.begin());
  return grid;
}

/// Sample::time lets each process choose how often to repeat, but ranks must keep in step.
void time_together(clkit::Sample& sample, const Solver& solver, const char* name, const clkit::Work& work,
                   const clkit::Action& run) {
  const size_t batches = sample.suited({1, 5, 5}), batch = sample.suited({1, 5, 20});
  std::optional<clkit::TimingLock> lock;
  if (cluster::rank() == 0) lock.emplace();
  std::vector<double> seconds;
  while (seconds.size() < batches) {
    cluster::barrier();
    const double start = clkit::now();
    for (size_t i = 0; i < batch; ++i) run();
    solver.finish();
    seconds.push_back(cluster::largest(clkit::now() - start) / batch);
  }
  lock.reset();
  if (cluster::rank() == 0) sample.report(name, work, clkit::summarise(seconds));
}

}  // namespace

int main(int argc, char** argv) try {
  cluster::join(argc, argv);
  std::string input, output;
  clkit::Shape shape;
  size_t steps = 0;
  float rate = 0.125f;
  bool periodic = false;
  clkit::Sample sample(
      argc, argv, "Diffuses heat through a 3-D grid that is shared among MPI ranks, with a device for each.",
      {clkit::input_file("input", input,
                         "3-D temperatures as .npy, .npz or CSV; otherwise a hot box in noise"),
       clkit::output_file("output", output, "write the final temperatures here, as .npy"),
       clkit::option("shape", shape, "of the grid, such as 100x200x300; otherwise a cube of --size")
           .between(1, longest_axis),
       clkit::option("steps", steps, "how many time steps; otherwise 100").between(1, 1e9),
       clkit::option("rate", rate, "diffusivity * time step / spacing^2; above 1/6 it is unstable")
           .between(0, 1 / 6.0f),
       clkit::option("periodic", periodic,
                     "each side meets the opposite one; otherwise the outside is at 0")});
  if (!input.empty() && !shape.empty()) throw clkit::InputError("--shape: the input has a shape of its own");
  if (steps == 0) steps = sample.suited({5, 100, 100});

  const InitialField initial = input.empty()
                                   ? InitialField(default_grid(sample, shape, periodic), sample.seed())
                                   : InitialField(input, periodic);
  const Partition partition(initial.grid(), cluster::size());
  const Block block = partition.block(cluster::rank());
  const auto as_shape = [](const Triple& size) { return clkit::Shape(size.rbegin(), size.rend()); };
  sample.print(steps, " steps on ", clkit::describe(as_shape(initial.grid().size)), " cells, in ",
               clkit::describe(as_shape(partition.blocks())), " blocks");

  Solver solver(cluster::own_device(sample.device()), partition, initial, rate);
  const size_t first_steps = std::min(steps, recomputed_steps);
  for (size_t step = 0; step < first_steps; ++step) solver.step();
  const std::vector<size_t> positions = sample.spot_checks(as_shape(block.size), recomputed_cells);
  sample.check(clkit::concat("the first ", first_steps, " steps"),
               check_cells(initial, block, solver.values(), positions, rate, first_steps));
  {
    clkit::Progress progress("diffusing", steps);
    for (size_t step = first_steps; step < steps; ++step) {
      solver.step();
      if (step % 100 == 0) solver.finish();  // keeps the queue short, and the bar honest
      if (cluster::rank() == 0) progress.update(step);
    }
  }
  const std::vector<float> values = solver.values();
  sample.check("the decay of the longest wave", check_decay(initial, block, values, rate, steps));
  sample.print("Checksum of the field: ", checksum(partition, values));
  if (!output.empty()) save_field(output, partition, values);

  // The rates are those of one rank. Each cell is read once and written once.
  const clkit::Work work = clkit::Work().bytes(2.0 * sizeof(float) * block.cell_count());
  time_together(sample, solver, "compute", work, [&] { solver.compute(); });
  if (periodic || cluster::size() > 1) {
    time_together(sample, solver, "exchange", clkit::Work().items(solver.halo_bytes(), "B"),
                  [&] { solver.exchange(); });
    time_together(sample, solver, "both, overlapped", work, [&] { solver.step(); });
  }
  return sample.finish();
} catch (...) {
  return cluster::abort(clkit::report_failure());
}
