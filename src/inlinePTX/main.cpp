#include <clkit/sample.hpp>

#include <algorithm>

int main(int argc, char** argv) try {
  clkit::Sample sample(argc, argv,
                       "Finds the median of each run of 32 numbers, with and without inline PTX.");
  const clkit::Queue& queue = sample.queue();
  constexpr size_t lanes = 32;
  const size_t runs = sample.size({7, 1 << 13, 1 << 19});

  std::vector<uint16_t> values = sample.random().uniform<uint16_t>(clkit::element_count({runs, lanes}));
  const clkit::Buffer<uint16_t> numbers = queue.upload(values), medians = sample.output<uint16_t>(runs);

  // A step is compiled only for a device that has its instructions. nvidia_sm is 0 for other vendors.
  const clkit::Traits& traits = sample.device().traits();
  const size_t group = clkit::round_up(traits.group_size, lanes);
  clkit::Ladder ladder(sample);
  const auto add_step = [&](const char* name, const char* method, int least_sm, const char* obstacle) {
    if (traits.nvidia_sm < least_sm) {
      ladder.add(name, [] {}).skip_if(true, obstacle);
      return;
    }
    const clkit::Program program(sample.device(), "median.cl", {{"METHOD", method}, {"GROUP", group}});
    ladder.add(name, [&, kernel = program.kernel("medians")] {
      queue.run(kernel, clkit::cover(numbers.size()).groups(group), numbers, medians, runs);
    });
  };
  add_step("local-memory", "LOCAL_MEMORY", 0, "");
  add_step("shuffle", "SHUFFLE", 30, "needs an NVIDIA GPU");
  add_step("redux", "REDUX", 80, "needs NVIDIA's Ampere or later");
  add_step("ballot", "BALLOT", 30, "needs an NVIDIA GPU");

  std::vector<uint16_t> expected(runs);
  for (size_t run = 0; run < runs; ++run) {
    uint16_t* first = &values[run * lanes];
    std::nth_element(first, first + lanes / 2, first + lanes);
    expected[run] = first[lanes / 2];
  }
  ladder.check({medians}, [&] { return clkit::compare(queue.download(medians), expected); });

  ladder.time(clkit::Work().bytes(1.0 * numbers.bytes() + medians.bytes()).items(runs, "medians"));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
