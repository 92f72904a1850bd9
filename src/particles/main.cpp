#include <clkit/algorithms.hpp>

#include <cmath>

#include "reference.hpp"

int main(int argc, char** argv) try {
  clkit::Frames frames;
  clkit::Viewer viewer;
  clkit::Sample sample(argc, argv,
                       "Lets a column of --size balls collapse, finding collisions on a sorted grid.",
                       viewer.options(frames.options()));
  const clkit::Queue& queue = sample.queue();
  const clkit::Device& device = sample.device();

  const size_t n =
      sample.size(viewer.sizes({131, 40'000, frames.wanted() ? 300'000u : 2'000'000u}, 4000, 150'000));
  if (n > Balls::max_count)
    throw clkit::InputError(clkit::concat("--size: there may be at most ", Balls::max_count, " balls"));
  const Scene scene(n, sample.random());
  const Tank& tank = scene.tank;
  sample.print("Tank: ", tank.cells.x, "x", tank.cells.y, "x", tank.cells.z, " cells, with ", n, " balls");

  const auto positions = queue.upload(scene.balls.positions),
             velocities = queue.upload(scene.balls.velocities);
  const auto sorted_positions = sample.output<clkit::float4>(n),
             sorted_velocities = sample.output<clkit::float4>(n);
  const clkit::Buffer<uint32_t> keys = sample.output<uint32_t>(n), order = sample.output<uint32_t>(n);
  const clkit::Buffer<uint32_t> starts(device, tank.cell_count() + 1), strays(device, 1);

  const clkit::Program program(device, "particles.cl");
  const clkit::Kernel find_cells = program.kernel("find_cells"), collide = program.kernel("collide");

  // The sum of the counts before a cell is where its balls start, once they are sorted.
  const unsigned key_bits = std::ceil(std::log2(tank.cell_count()));
  const auto sort_balls = [&] {
    queue.fill(starts, 0);
    queue.run(find_cells, clkit::cover(n), positions, tank, keys, order, starts, n);
    clkit::exclusive_scan(queue, starts, starts);
    clkit::sort_by_key(queue, keys, order, {clkit::SortOrder::ascending, key_bits});
    clkit::gather(queue, positions, order, sorted_positions, clkit::Axes{0}, strays);
    clkit::gather(queue, velocities, order, sorted_velocities, clkit::Axes{0}, strays);
  };
  const auto move_balls = [&] {
    queue.run(collide, clkit::cover(n), sorted_positions, sorted_velocities, starts, tank, positions,
              velocities, n);
  };
  const auto step = [&] {
    sort_balls();
    move_balls();
  };

  if (viewer.wanted()) {
    Glass glass(queue, tank, positions);
    int steps = tank.cells.y / 4 + 1;
    const auto draw = [&] {
      glass.orbit.magnify(viewer.input());
      viewer.show(glass.draw());
    };
    const auto advance = [&] {
      glass.stir(velocities, viewer.input(), steps);
      for (int i = 0; i < steps; ++i) step();
    };
    const auto restart = [&] {
      queue.write(scene.balls.positions, positions);
      queue.write(scene.balls.velocities, velocities);
    };
    viewer.slider(clkit::option("steps", steps, "for each frame").between(1, 40));
    viewer.slider(clkit::option("turn", glass.orbit.turn, "of the tank, in radians").between(-3.2, 3.2));
    return viewer.run(sample, "Drag to stir, scroll to zoom.", draw, advance, restart);
  }

  // Collisions are chaotic, so only a single step can be compared.
  clkit::HostClock host;
  const Balls expected = host.time([&] { return step_on_host(tank, scene.balls); });
  step();
  sample.check("step", compare_balls({queue.download(positions), queue.download(velocities)}, expected));

  // A taller column takes longer to fall.
  if (frames.wanted()) {
    frames.write(sample, [&, glass = Glass(queue, tank, positions)] {
      clkit::Picture now = glass.draw().download(queue);
      for (int i = 0; i < tank.cells.y / 2 + 5; ++i) step();
      return now;
    });
  }

  // At the least, the balls are read and written.
  const clkit::Work work = clkit::Work().bytes(4.0 * positions.bytes()).items(n, "balls");
  host.report(sample, work);
  sample.time("sorting", work, sort_balls);
  sample.time("collisions", work, move_balls);
  sample.time("whole step", work, step);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
