// What a launch costs through the library, beside the same launch on the bare API, and what a trace adds.

#include <harness/opencl.hpp>

namespace {

struct Counter {
  explicit Counter(const clkit::Queue& queue)
      : kernel(clkit::Program(queue.device(), "count.cl").kernel("count")),
        total(queue.upload(std::vector<uint32_t>{0})),
        step(queue.upload(std::vector<uint32_t>{3})) {}

  clkit::Verdict verify(const clkit::Queue& queue) const {
    const std::vector<uint32_t> got = queue.download(total);
    queue.fill(total, 0);
    return clkit::compare(got, std::vector<uint32_t>{3 * times});
  }

  clkit::Kernel kernel;
  clkit::Buffer<uint32_t> total, step;
  uint32_t times = 5;
};

bench::Contender bare_api(const Counter& counter, const clkit::Queue& queue, bool with_event) {
  const auto run = [&counter, queue, with_event] {
    cl_kernel kernel = counter.kernel.get();
    cl_mem total = counter.total.get(), step = counter.step.get();
    const size_t one = 1;
    cl_event event = nullptr;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &total);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &step);
    clSetKernelArg(kernel, 2, sizeof counter.times, &counter.times);
    clkit::check(clEnqueueNDRangeKernel(queue.get(), kernel, 1, nullptr, &one, &one, 0, nullptr,
                                        with_event ? &event : nullptr),
                 "launch on the bare API");
    if (event) clReleaseEvent(event);
  };
  return {run, bench::wait_for(queue), [&counter, queue] { return counter.verify(queue); }};
}

const bench::Peer<Counter> without_event("bare API", bench::Runs::on_any, [](auto& counter, auto& queue) {
  return bare_api(counter, queue, false);
});
const bench::Peer<Counter> with_event("bare API with an event", bench::Runs::on_any,
                                      [](auto& counter, auto& queue) {
                                        return bare_api(counter, queue, true);
                                      });

/// A kernel of about 100 us, for the cost of a trace.
struct Spinner {
  explicit Spinner(const clkit::Queue& queue)
      : kernel(clkit::Program(queue.device(), "count.cl").kernel("spin")), result(queue.device(), 1) {
    for (int attempt = 0; attempt < 3; ++attempt)
      rounds = 1 + rounds * 100e-6 / clkit::measure(queue, on(queue).run, 3).seconds;
  }

  bench::Contender on(const clkit::Queue& queue) const {
    const auto verify = [this, queue] {
      uint32_t expected = 1;
      for (uint32_t round = 0; round < rounds; ++round) expected = expected * expected + round;
      return clkit::compare(bench::take_result(queue, result), std::vector{expected});
    };
    return {[this, queue] { queue.run(kernel, clkit::Range{1}.groups(1), result, rounds); },
            bench::wait_for(queue), verify};
  }

  clkit::Kernel kernel;
  clkit::Buffer<uint32_t> result;
  uint32_t rounds = 20'000;
};

const bench::Peer<Spinner> untraced("without a trace", bench::Runs::on_any,
                                    [](auto& spinner, auto& queue) { return spinner.on(queue); });

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const clkit::Queue& queue = bench.queue();
  for (const bool keeps_event : {false, true}) {
    const char* name = keeps_event ? "kept-event" : "launch";
    if (!bench.wants(name)) continue;
    const Counter counter(queue);
    clkit::Event kept;
    const auto run = [&] {
      clkit::Event event =
          queue.run(counter.kernel, clkit::Range{1}.groups(1), counter.total, counter.step, counter.times);
      if (keeps_event) kept = std::move(event);
    };
    bench.compare(name, {}, counter, {run, bench::wait_for(queue), [&] { return counter.verify(queue); }});
  }

  if (bench.wants("trace")) {
    const Spinner spinner(queue);
    clkit::start_trace("/dev/null");  // of the queues that are made from now on
    bench.compare("trace", {}, spinner, spinner.on(clkit::Queue(queue.device())));
    clkit::stop_trace();
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
