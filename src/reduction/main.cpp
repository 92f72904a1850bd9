#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>

int main(int argc, char** argv) try {
  clkit::Sample sample(argc, argv, "Adds up an array, in ever faster ways.");
  const clkit::Queue& queue = sample.queue();
  const size_t n = sample.size({5003, 1 << 23, 1 << 27});

  // Unsigned sums wrap around and are the same in any order, so the check is exact.
  const std::vector<uint32_t> values = sample.random().uniform<uint32_t>(n);
  const clkit::Buffer<uint32_t> in = queue.upload(values), total = sample.output<uint32_t>(1);

  const size_t group = sample.device().traits().group_size, each = 64;
  const clkit::Program program(sample.device(), "sum.cl", {{"GROUP", group}, {"EACH", each}});
  const auto step = [&](const char* kernel, size_t values_each, size_t group_size) {
    const clkit::Range range = clkit::cover(clkit::divide_up(n, values_each)).groups(group_size);
    return [&, kernel = program.kernel(kernel), range] {
      queue.fill(total, 0);
      queue.run(kernel, range, in, n, total);
    };
  };

  clkit::Ladder ladder(sample);
  ladder.add("atomic", step("sum_atomic", 1, group));
  ladder.add("interleaved", step("sum_interleaved", 1, group));
  ladder.add("sequential", step("sum_sequential", 1, group));
  ladder.add("coarsened", step("sum_coarsened", each, group));
  ladder.add("vectors", step("sum_vectors", each, group));
  ladder.add("contiguous", step("sum_contiguous", group * each, 1));
  ladder.add("library", [&] { clkit::reduce(queue, in, total); });

  std::vector<uint32_t> expected = {0};
  for (uint32_t value : values) expected[0] += value;
  ladder.check({total}, [&] { return clkit::compare(queue.download(total), expected); });

  ladder.time(clkit::Work().bytes(in.bytes()));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
