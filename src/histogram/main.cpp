#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>

namespace {

constexpr size_t bins = 256;

/// Bytes on the device, and how often each occurs.
struct Input {
  std::string suffix;  // of its steps' names
  clkit::Buffer<uint8_t> bytes;
  std::vector<uint32_t> expected;
};

/// Random bytes, of which this many in a hundred are replaced by one value, like a picture's background.
Input make_input(clkit::Sample& sample, const std::string& suffix, size_t n, unsigned equal_percent) {
  std::vector<uint8_t> bytes(n);
  std::vector<uint32_t> expected(bins);
  for (uint8_t& byte : bytes) {
    const uint64_t bits = sample.random().next();
    byte = (bits >> 32) % 100 < equal_percent ? 200 : bits;
    ++expected[byte];
  }
  return {suffix, sample.queue().upload(bytes), expected};
}

}  // namespace

int main(int argc, char** argv) try {
  unsigned skew = 90;
  clkit::Sample sample(
      argc, argv, "Counts how often each byte occurs, in even and in skewed data.",
      {clkit::option("skew", skew, "the percentage of the skewed bytes that are equal").between(0, 100)});
  const clkit::Queue& queue = sample.queue();
  const size_t n = sample.size({10'007, 1 << 23, 1 << 28});

  const Input inputs[] = {make_input(sample, "", n, 0), make_input(sample, "-skewed", n, skew)};
  const clkit::Buffer<uint32_t> counts = sample.output<uint32_t>(bins);

  // A copy for each of the 32 banks, if that leaves some local memory free.
  const clkit::DeviceInfo& info = sample.device().info();
  const clkit::Program program(sample.device(), "count.cl",
                               {{"COPIES", info.local_memory > 32 * 1024 ? 32 : 8}});
  // Few groups, since each must clear its counters and add them to the result.
  const size_t group = sample.device().traits().group_size;
  const clkit::Range range = clkit::Range{6 * info.compute_units * group}.groups(group);

  clkit::Ladder ladder(sample);
  for (const Input& input : inputs) {
    const auto check = [&] { return clkit::compare(queue.download(counts), input.expected); };
    for (const std::string name : {"global", "local", "copies"}) {
      const auto count = [&, kernel = program.kernel("count_" + name)] {
        queue.fill(counts, 0);
        queue.run(kernel, range, input.bytes, n, counts);
      };
      ladder.add(name + input.suffix, count).check(check);
    }
    ladder.add("library" + input.suffix, [&] { clkit::histogram(queue, input.bytes, counts); }).check(check);
  }
  ladder.check({counts});

  ladder.time(clkit::Work().bytes(n));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
