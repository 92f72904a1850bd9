#include <clkit/sample.hpp>

int main(int argc, char** argv) try {
  clkit::Sample sample(argc, argv, "Adds two vectors.");
  const clkit::Queue& queue = sample.queue();
  const size_t n = sample.size({1001, 1 << 23, 1 << 26});

  // A kernel sees only buffers, so the host's arrays are copied to the device.
  const std::vector<float> x = sample.random().uniform<float>(n), y = sample.random().uniform<float>(n);
  const clkit::Buffer<float> a = queue.upload(x), b = queue.upload(y), c = sample.output<float>(n);

  // The kernels are compiled now, for this device.
  const clkit::Program program(sample.device(), "add.cl");
  const clkit::Kernel add = program.kernel("add"), add4 = program.kernel("add4");

  // The range says how many work-items run the kernel: one for each element, or one for every four.
  clkit::Ladder ladder(sample);
  ladder.add("scalar", [&] { queue.run(add, clkit::cover(n), a, b, c, n); });
  ladder.add("float4", [&] { queue.run(add4, clkit::cover(clkit::divide_up(n, 4)), a, b, c, n); });

  // A sum is rounded alike on every device, so the check is exact.
  std::vector<float> expected(n);
  for (size_t i = 0; i < n; ++i) expected[i] = x[i] + y[i];
  ladder.check({c}, [&] { return clkit::compare(queue.download(c), expected); });

  ladder.time(clkit::Work().bytes(3.0 * c.bytes()));  // two reads and a write
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
