#include <clkit/sample.hpp>

int main(int argc, char** argv) try {
  // Options
  float factor = 2.5f;
  clkit::Sample sample(argc, argv, "Multiplies an array by a number.",
                       {clkit::option("factor", factor, "the number")});
  const clkit::Queue& queue = sample.queue();
  const size_t n = sample.size({/*quick*/ 1001, /*CPU or board*/ 1 << 23, /*large GPU*/ 1 << 26});

  // Data
  const std::vector<float> x = sample.random().uniform<float>(n);
  const clkit::Buffer<float> in = queue.upload(x), out = sample.output<float>(n);

  // Kernel
  const clkit::Kernel scale = clkit::Program(sample.device(), "scale.cl").kernel("scale");
  const auto run = [&] { queue.run(scale, clkit::cover(n), in, out, factor, n); };
  run();

  // Check. A product is rounded alike everywhere, but a device may flush tiny ones to zero.
  std::vector<float> expected(n);
  for (size_t i = 0; i < n; ++i) expected[i] = factor * x[i];
  sample.check("scale", clkit::compare(queue.download(out), expected, {/*absolute*/ 0x1p-126}));

  // Timing
  sample.time("scale", clkit::Work().bytes(in.bytes() + out.bytes()), run);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
