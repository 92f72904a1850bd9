// What the launch in a small map costs without the library.

#include "problem.hpp"

namespace {

bench::Contender bare_launch(const Problem& problem, const clkit::Queue& queue) {
  if (!clkit::starts_with(problem.name, "map-call")) return {};
  const char* const source =
      R"(kernel void map(global const float* x, global const float* y, global float* out) {
    const size_t i = get_global_id(0);
    out[i] = 2 * x[i] + tanh(y[i]) * y[i];
  })";
  const clkit::Kernel kernel = clkit::Program::from_source(queue.device(), source).kernel("map");
  const size_t n = problem.columns;
  const std::vector<clkit::Buffer<float>> buffers{
      queue.upload(clkit::Span(problem.x, n)), queue.upload(clkit::Span(problem.y, n)), problem.device_out};
  return bench::on_queue(queue, problem, [=] {
    for (cl_uint index = 0; index < buffers.size(); ++index) {
      cl_mem memory = buffers[index].get();
      clSetKernelArg(kernel.get(), index, sizeof(cl_mem), &memory);
    }
    clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &n, nullptr, 0, nullptr, nullptr);
  });
}

const bench::Peer<Problem> peer("bare launch", bench::Runs::on_any, bare_launch);

}  // namespace
