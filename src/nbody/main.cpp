#include <cfloat>
#include <cmath>
#include <numeric>

#include "galaxies.hpp"

namespace {

constexpr float time_step = 0.005f;
constexpr size_t steps_per_frame = 20;

/// A body's acceleration, and the sum of the lengths of the pulls that make it up.
struct Pull {
  double x = 0, y = 0, z = 0, total = 0;
};

std::vector<Pull> pulls_on_host(const std::vector<clkit::float4>& bodies, const std::vector<size_t>& chosen) {
  std::vector<Pull> pulls;
  for (const size_t i : chosen) {
    Pull pull;
    for (const clkit::float4& other : bodies) {
      const double x = 1.0 * other.x - bodies[i].x, y = 1.0 * other.y - bodies[i].y,
                   z = 1.0 * other.z - bodies[i].z;
      const double squared = x * x + y * y + z * z + softening,
                   strength = other.w / (squared * std::sqrt(squared));
      pull = {pull.x + strength * x, pull.y + strength * y, pull.z + strength * z,
              pull.total + other.w / squared};
    }
    pulls.push_back(pull);
  }
  return pulls;
}

/// A pull is right to a few roundings, and those of a long sum grow as the root of its length.
clkit::Verdict compare_pulls(const std::vector<clkit::float4>& got, const std::vector<Pull>& expected,
                             size_t n) {
  clkit::Comparison comparison;
  for (size_t i = 0; i < got.size(); ++i) {
    const double allowed = (16 + std::sqrt(n)) * FLT_EPSILON * expected[i].total;
    comparison.add(i, got[i].x, expected[i].x, allowed);
    comparison.add(i, got[i].y, expected[i].y, allowed);
    comparison.add(i, got[i].z, expected[i].z, allowed);
  }
  return comparison;
}

/// Kicks a copy of the velocities. The energy would hardly notice a wrong time step, or a body left behind.
clkit::Verdict check_kick(const clkit::Queue& queue, const clkit::Kernel& advance,
                          const clkit::Buffer<clkit::float4>& velocities,
                          const clkit::Buffer<clkit::float4>& rates) {
  const std::vector<float> before = queue.download(velocities.as<float>());
  const clkit::Buffer<float> kicked = queue.upload(before);
  queue.run(advance, clkit::cover(rates.size()), kicked.as<clkit::float4>(), rates, time_step, rates.size());

  const std::vector<float> got = queue.download(kicked), pulls = queue.download(rates.as<float>());
  clkit::Comparison comparison;
  for (size_t i = 0; i < got.size(); ++i) {
    const double change = 1.0 * time_step * pulls[i];
    comparison.add(i / 4, got[i], before[i] + change,
                   FLT_EPSILON * (std::fabs(before[i]) + std::fabs(change)));
  }
  return comparison;
}

}  // namespace

int main(int argc, char** argv) try {
  clkit::Frames frames;
  clkit::Viewer viewer;
  clkit::Sample sample(argc, argv,
                       "Moves --size bodies by the gravity between all pairs: two galaxies collide.",
                       viewer.options(frames.options()));
  const clkit::Queue& queue = sample.queue();
  const clkit::Traits& traits = sample.device().traits();

  const size_t n = sample.size(viewer.sizes({67, 8192, frames.wanted() ? 65'000u : 200'000u}, 4096, 65'000));
  if (n < 2 || n > 1 << 24) throw clkit::InputError("--size: there must be from 2 to 2^24 bodies");
  const Galaxies start(n, sample.random());
  const clkit::Buffer<clkit::float4> bodies = queue.upload(start.bodies),
                                     velocities = queue.upload(start.velocities);
  const clkit::Buffer<clkit::float4> accelerations(sample.device(), n);

  const size_t group = std::min<size_t>(traits.group_size, 128), lanes = traits.vector_bytes / sizeof(float);
  const auto compile = [&](size_t own_bodies) {
    return clkit::Program(
        sample.device(), "gravity.cl",
        {{"SOFTENING", softening}, {"GROUP", group}, {"BODIES", own_bodies}, {"CLKIT_LANES", lanes}});
  };
  const auto launch = [&](const clkit::Kernel& kernel, const clkit::Range& range) {
    return [&, kernel, range] { queue.run(kernel, range, bodies, accelerations, n); };
  };
  const clkit::Program program = compile(1);
  const clkit::Kernel blocked = compile(4).kernel("accelerate_tiled"), add = program.kernel("add_slices");
  const size_t items = clkit::divide_up(n, 4);

  // With dozens of groups for each compute unit, all units stay full until close to the end.
  const size_t wanted_items = 64 * sample.device().info().compute_units * group;
  const size_t slices = std::min(clkit::divide_up(wanted_items, items), clkit::divide_up(n, group));
  const clkit::Buffer<clkit::float4> parts(sample.device(), slices * n);
  const auto sliced = [&] {
    queue.run(blocked, clkit::cover(items, slices), bodies, parts, n);
    queue.run(add, clkit::cover(n), parts, accelerations, n, slices);
  };
  const auto vectors =
      launch(program.kernel("accelerate_vectors"), clkit::Range{clkit::divide_up(n, lanes)}.groups(1));
  const auto fastest = [&] { traits.target == clkit::Target::cpu ? vectors() : sliced(); };

  // Leapfrog: half a kick, a drift, and half a kick from the new accelerations.
  const clkit::Program motion(sample.device(), "motion.cl", {{"SOFTENING", softening}});
  const clkit::Kernel advance = motion.kernel("advance");
  const auto simulate = [&](size_t steps) {
    for (size_t step = 0; step < steps; ++step) {
      queue.run(advance, clkit::cover(n), velocities, accelerations, time_step / 2, n);
      queue.run(advance, clkit::cover(n), bodies, velocities, time_step, n);
      fastest();
      queue.run(advance, clkit::cover(n), velocities, accelerations, time_step / 2, n);
    }
  };

  if (viewer.wanted()) {
    const Sky sky(queue);
    clkit::Orbit orbit;
    size_t steps = 2;
    const auto draw = [&] {
      orbit.follow(viewer.input());
      viewer.show(sky.draw(bodies, orbit));
    };
    const auto restart = [&] {
      queue.write(start.bodies, bodies);
      queue.write(start.velocities, velocities);
      fastest();
    };
    viewer.slider(clkit::option("steps", steps, "for each frame").between(1, 20));
    return viewer.run(
        sample, "Drag to turn, scroll to zoom.", draw, [&] { simulate(steps); }, restart);
  }

  clkit::Ladder ladder(sample);
  ladder.add("direct", launch(program.kernel("accelerate_direct"), clkit::cover(n)));
  ladder.add("tiled", launch(program.kernel("accelerate_tiled"), clkit::cover(n)));
  ladder.add("blocked", launch(blocked, clkit::cover(items)));
  ladder.add("sliced", sliced);
  ladder.add("vectors", vectors).skip_if(traits.target != clkit::Target::cpu, "is for CPUs");

  const clkit::CheckedRows checked(sample, {n}, 50'000'000 / n);
  clkit::HostClock host;
  const auto expected =
      host.time([&] { return pulls_on_host(start.bodies, checked.numbers); }, checked.share());
  ladder.check({accelerations},
               [&] { return compare_pulls(checked.of(queue.download(accelerations)), expected, n); });

  sample.check("kick", check_kick(queue, advance, velocities, accelerations));
  const auto energy = [&] {
    const clkit::Buffer<float> shares = sample.output<float>(n);
    queue.run(motion.kernel("measure_energy"), clkit::cover(n), bodies, velocities, shares, n);
    const std::vector<float> values = queue.download(shares);
    return std::accumulate(values.begin(), values.end(), 0.0);
  };

  // Leapfrog's error is of the order of (time step / time scale)^2. Most of the energy changes over a
  // time of 0.1 or more, which makes that 0.25%, times a factor well below 1.
  const double energy_before = energy();
  size_t steps = sample.suited({4, 20, 10});
  if (frames.wanted()) {
    steps = frames.count() * steps_per_frame;
    frames.write(sample, [&, sky = Sky(queue)] {
      clkit::Picture now = sky.draw(bodies, clkit::Orbit()).download(queue);
      simulate(steps_per_frame);
      return now;
    });
  } else {
    simulate(steps);
  }
  const double drift = energy() / energy_before - 1;
  sample.check("energy",
               {std::fabs(drift) < 1e-3, clkit::format("it drifted by %.1e in %zu steps", drift, steps)});

  const clkit::Work work = clkit::Work().flops(20.0 * n * n).items(1.0 * n * n, "pairs");
  host.report(sample, work);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
