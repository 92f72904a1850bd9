// Bugs, one to a step. docs/debugging.md finds each, and tests/test_debugging.py holds it to that.

#include <clkit/sample.hpp>

int main(int argc, char** argv) try {
  clkit::Sample sample(argc, argv, "Planted bugs. Choose one with --step.");
  const clkit::Queue& queue = sample.queue();
  const std::string& bug = sample.chosen_step();
  const clkit::Program program(sample.device(), "bugs.cl");

  const size_t n = 32 * sample.size({31, 100'001, 100'001});
  const std::vector<float> x = sample.random().uniform<float>(n);
  const clkit::Buffer<float> in = queue.upload(x), out(sample.device(), n);
  std::vector<float> expected = x;

  if (bug == "overrun") {
    queue.run(program.kernel("twice"), clkit::cover(n), in, out, n);
    for (float& value : expected) value *= 2;
  } else if (bug == "barrier") {
    queue.run(program.kernel("reverse_groups"), clkit::Range{n}.groups(32), in, out);
    for (size_t i = 0; i < n; ++i) expected[i] = x[i ^ 31];
  } else if (bug == "divergent") {
    queue.run(program.kernel("copy_guarded"), clkit::cover(n), in, out, n);
  } else if (bug == "argument") {
    queue.run(program.kernel("twice"), clkit::cover(n), in, n, out);
  } else if (bug == "uninitialised") {
    queue.run(program.kernel("add_to"), clkit::Range{n}, in, out);
  } else if (bug == "poisoned") {
    sample.poison(out);
    queue.write(clkit::Span(x.data(), n - 1), out.slice(0, n - 1));
    queue.run(program.kernel("add_to"), clkit::Range{n}, in, out);
  } else if (bug == "arrays") {
    queue.run(program.kernel("copy_through_arrays"), clkit::Range{n}.groups(32), in, out);
  } else if (bug == "transfer") {
    std::vector<float> sum(n);
    for (int round = 0; round < 16; ++round) {
      queue.write(x, in);
      queue.write(sum, out);
      queue.run(program.kernel("add_to"), clkit::Range{n}, in, out);
      queue.read(out, sum);
    }
    for (float& value : expected) value *= 16;
  } else {
    throw clkit::InputError(
        "--step is one of overrun, barrier, divergent, argument, uninitialised, poisoned, arrays and "
        "transfer");
  }

  sample.check(bug, clkit::compare(queue.download(out), expected, {/*absolute*/ 1e-4}));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
