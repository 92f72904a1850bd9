#include "experiments.hpp"

int main(int argc, char** argv) try {
  clkit::Sample sample(argc, argv, "Measures what divergence, scattered reads and low occupancy each cost.");
  const size_t values = clkit::round_up(sample.size({1001, 1 << 22, 1 << 25}), most_fields);
  const size_t bodies = clkit::divide_up(values, sample.suited({2, 128, 16}));
  sample.print("Moving ", bodies, " bodies, and copying ", values, " floats.");

  const clkit::Buffer<float> positions(sample.device(), bodies), copies(sample.device(), values);
  clkit::Ladder ladder(sample);
  add_divergence_steps(sample, ladder, positions);
  add_memory_steps(sample, ladder, copies);

  ladder.check({positions, copies});
  report_host_speed(sample);
  ladder.time();
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
