#include "experiments.hpp"

#include <algorithm>
#include <cfloat>

namespace {

constexpr float time_step = 1.0f / 256;

struct Bodies {
  std::vector<uint8_t> on_spring;
  std::vector<uint32_t> steps;
};

double move_on_host(size_t body, bool on_spring, uint32_t steps) {
  double position = (1 + body % 64) / 64.0, speed = 1;
  for (uint32_t step = 0; step < steps; ++step) {
    position += time_step * speed;
    speed -= time_step * (on_spring ? position : speed);
  }
  return position;
}

/// The two kinds take turns, `run` bodies at a time.
Bodies in_runs(size_t count, size_t run, uint32_t steps) {
  Bodies bodies{std::vector<uint8_t>(count), std::vector<uint32_t>(count, steps)};
  for (size_t i = 0; i < count; ++i) bodies.on_spring[i] = i / run % 2;
  return bodies;
}

/// All of one kind, but one body in eight needs many times the steps of the others.
Bodies uneven(size_t count, uint32_t mean_steps, clkit::Random& random) {
  Bodies bodies{std::vector<uint8_t>(count, 1), std::vector<uint32_t>(count)};
  for (uint32_t& steps : bodies.steps) steps = random.below(8) == 0 ? mean_steps * 9 / 2 : mean_steps / 2;
  return bodies;
}

}  // namespace

void report_host_speed(clkit::Sample& sample) {
  const uint32_t steps = sample.suited({1000, 1 << 20, 1 << 20});
  const double start = clkit::now();
  [[maybe_unused]] const volatile double position = move_on_host(0, true, steps);
  sample.report("host, one body", clkit::Work().items(4.0 * steps, "FLOP"), {clkit::now() - start});
}

void add_divergence_steps(clkit::Sample& sample, clkit::Ladder& ladder,
                          const clkit::Buffer<float>& positions) {
  const clkit::Queue& queue = sample.queue();
  const size_t count = positions.size();
  const uint32_t mean_steps = sample.suited({8, 256, 2048});
  const clkit::Kernel move =
      clkit::Program(sample.device(), "divergence.cl", {{"TIME_STEP", time_step}}).kernel("move");
  const std::vector<size_t> checked = sample.spot_checks({count}, 2048);

  const auto add = [&](const std::string& name, const Bodies& bodies) {
    const clkit::Buffer<uint8_t> on_spring = queue.upload(bodies.on_spring);
    const clkit::Buffer<uint32_t> steps = queue.upload(bodies.steps);
    double all_steps = 0;
    for (uint32_t own_steps : bodies.steps) all_steps += own_steps;

    ladder.add(name, [=] { queue.run(move, clkit::cover(count), on_spring, steps, positions, count); })
        .work(clkit::Work().flops(4 * all_steps))
        .check([=] {
          const std::vector<float> got = queue.download(positions);
          // Each step rounds two numbers below 2, and neither motion magnifies an error.
          clkit::Comparison comparison;
          for (size_t i : checked) {
            comparison.add(i, got[i], move_on_host(i, bodies.on_spring[i], bodies.steps[i]),
                           bodies.steps[i] * FLT_EPSILON);
          }
          return comparison;
        });
  };

  for (size_t run : {1, 4, 16, 32, 256})
    add(clkit::concat("branch-every-", run), in_runs(count, run, mean_steps));
  Bodies bodies = uneven(count, mean_steps, sample.random());
  add("loops-shuffled", bodies);
  std::partition(bodies.steps.begin(), bodies.steps.end(),
                 [&](uint32_t steps) { return steps > mean_steps; });
  add("loops-sorted", bodies);
}
