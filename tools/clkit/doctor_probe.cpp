#include "doctor_probe.hpp"

#include "doctor_child.hpp"
#include "doctor_report.hpp"

#include <clkit/embedded.h>
#include <clkit/base/text.hpp>

#include <dlfcn.h>
#include <algorithm>

#define CALL(function) find<decltype(&(function))>(#function)

namespace doctor {

using clkit::check;
using clkit::concat;
using clkit::detail::query_text;
using clkit::detail::query_value;

template <class Function>
Function Probe::find(const char* name) const {
  void* address = dlsym(library_, name);
  if (!address) throw clkit::Error(concat("it has no function ", name));
  return reinterpret_cast<Function>(address);
}

std::vector<cl_platform_id> Probe::platforms() const {
  announce("starting");
  cl_uint count = 0;
  CALL(clGetPlatformIDs)(0, nullptr, &count);
  std::vector<cl_platform_id> ids(count);
  if (count > 0) check(CALL(clGetPlatformIDs)(count, ids.data(), nullptr), "list the platforms");
  return ids;
}

std::vector<cl_device_id> Probe::devices() const {
  std::vector<cl_device_id> all;
  for (cl_platform_id platform : platforms()) {
    announce("listing its devices");
    std::vector<cl_device_id> ids(256);
    cl_uint count = 0;
    const cl_int status = CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, ids.size(), ids.data(), &count);
    if (status != CL_DEVICE_NOT_FOUND) check(status, "list the devices");
    all.insert(all.end(), ids.begin(), ids.begin() + std::min<size_t>(count, ids.size()));
  }
  return all;
}

// The process ends right afterwards, so nothing is released.
std::vector<cl_int> Probe::run_kernel(cl_device_id device, const std::string& name) const {
  announce("opening " + name);
  cl_int status;
  cl_context context = CALL(clCreateContext)(nullptr, 1, &device, nullptr, nullptr, &status);
  check(status, "make a context");
  cl_command_queue queue = CALL(clCreateCommandQueue)(context, device, 0, &status);
  check(status, "make a queue");

  announce("compiling a kernel for " + name);
  size_t length = 0;
  const char* source = clkit_embedded_file("doctor_probe.cl", &length);
  cl_program program = CALL(clCreateProgramWithSource)(context, 1, &source, &length, &status);
  check(status, "load the source");
  status = CALL(clBuildProgram)(program, 1, &device, "", nullptr, nullptr);
  if (status != CL_SUCCESS) {
    throw clkit::Error(
        concat(clkit::status_name(status), " ",
               query_text(CALL(clGetProgramBuildInfo), program, device, CL_PROGRAM_BUILD_LOG)));
  }
  cl_kernel kernel = CALL(clCreateKernel)(program, "square", &status);
  check(status, "make the kernel");

  announce("running a kernel on " + name);
  std::vector<cl_int> numbers(64, -1);
  const size_t count = numbers.size(), bytes = count * sizeof(cl_int);
  cl_mem buffer = CALL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, bytes, numbers.data(), &status);
  check(status, "make a buffer");
  check(CALL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &buffer), "pass the buffer");
  check(CALL(clEnqueueNDRangeKernel)(queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr),
        "launch");
  check(CALL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, bytes, numbers.data(), 0, nullptr, nullptr),
        "read the result");
  return numbers;
}

void Probe::test(cl_device_id device) const {
  announce("describing a device");
  const std::string name = clkit::trim(query_text(CALL(clGetDeviceInfo), device, CL_DEVICE_NAME));
  const std::string version = query_text(CALL(clGetDeviceInfo), device, CL_DEVICE_VERSION);
  const auto type = query_value<cl_device_type>(CALL(clGetDeviceInfo), device, CL_DEVICE_TYPE);

  const std::vector<cl_int> squares = run_kernel(device, name);
  for (size_t i = 0; i < squares.size(); ++i) {
    if (squares[i] != static_cast<cl_int>(i * i))
      throw clkit::Error(concat("it made ", i, " squared ", squares[i]));
  }

  ++findings().working_devices;
  findings().working_gpus += (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU);
  print_ok(concat(name, " (", version.substr(0, sizeof "OpenCL 1.2" - 1), ") ran the test kernel"));
  if (version < "OpenCL 1.2") {
    print_fault(concat(name, " runs plainOpenCL, but the other samples and the library need OpenCL 1.2"),
                "install a newer driver, from the maker of the board or the GPU");
  }
}

}  // namespace doctor
