// On the bare API. It borrows only clkit's check() and its embedded file.

#include "application.hpp"

#include <clkit/embedded.h>

namespace {

using clkit::check;

constexpr size_t percentile_count = 101;

template <class... Arguments>
void set_arguments(cl_kernel kernel, const Arguments&... arguments) {
  cl_uint index = 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is itself the argument
  (check(clSetKernelArg(kernel, index++, sizeof arguments, &arguments), "set an argument"), ...);
}

}  // namespace

Application::Application(cl_device_id device, const std::vector<cl_short2>& vectors)
    : count_(vectors.size()) {
  cl_int status;
  context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  check(status, "make a context");
  queue_ = clCreateCommandQueue(context_, device, 0, &status);
  check(status, "make a queue");

  vectors_ = allocate(count_ * sizeof(cl_short2));
  readings_ = allocate(count_ * sizeof(cl_uint));
  percentiles_ = allocate(percentile_count * sizeof(cl_uint));
  check(clEnqueueWriteBuffer(queue_, vectors_, CL_TRUE, 0, count_ * sizeof(cl_short2), vectors.data(), 0,
                             nullptr, nullptr),
        "write the vectors");

  build_kernels(device);
  set_arguments(measure_, vectors_, readings_);
  set_arguments(pick_, readings_, cl_ulong{count_}, percentiles_);
}

Application::~Application() {
  clFinish(queue_);
  for (cl_kernel kernel : {measure_, pick_}) clReleaseKernel(kernel);
  for (cl_mem memory : {vectors_, readings_, percentiles_}) clReleaseMemObject(memory);
  clReleaseCommandQueue(queue_);
  clReleaseContext(context_);
}

void Application::measure() const { launch(measure_, count_); }

std::vector<cl_uint> Application::percentiles() const {
  launch(pick_, percentile_count);
  std::vector<cl_uint> values(percentile_count);
  check(clEnqueueReadBuffer(queue_, percentiles_, CL_TRUE, 0, values.size() * sizeof(cl_uint), values.data(),
                            0, nullptr, nullptr),
        "read the percentiles");
  return values;
}

void Application::build_kernels(cl_device_id device) {
  size_t length;
  const char* source = clkit_embedded_file("application.cl", &length);
  cl_int status;
  cl_program program = clCreateProgramWithSource(context_, 1, &source, &length, &status);
  check(status, "load application.cl");
  check(clBuildProgram(program, 1, &device, "", nullptr, nullptr), "compile application.cl");
  measure_ = clCreateKernel(program, "measure", &status);
  check(status, "make the kernel measure");
  pick_ = clCreateKernel(program, "pick", &status);
  check(status, "make the kernel pick");
  clReleaseProgram(program);
}

cl_mem Application::allocate(size_t bytes) const {
  cl_int status;
  cl_mem memory = clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  check(status, "allocate the application's memory");
  return memory;
}

void Application::launch(cl_kernel kernel, size_t items) const {
  check(clEnqueueNDRangeKernel(queue_, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr),
        "launch a kernel");
}
