// What a launch costs through the library, beside the same launch on the bare API.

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

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const clkit::Queue& queue = bench.queue();
  if (bench.wants("launch")) {
    const Counter counter(queue);
    const auto run = [&] {
      queue.run(counter.kernel, clkit::Range{1}.groups(1), counter.total, counter.step, counter.times);
    };
    bench.compare("launch", {}, counter,
                  {run, bench::wait_for(queue), [&] { return counter.verify(queue); }});
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
