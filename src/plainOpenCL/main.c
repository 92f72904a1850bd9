// vectorAdd on the bare API. Every call here is in OpenCL 1.1.

#include <clkit/embedded.h>

#include <math.h>
#include <stdlib.h>

#include "device.h"
#include "options.h"

static cl_kernel build_kernel(cl_context context, cl_device_id device, const char* file, const char* name) {
  size_t length;
  const char* source = clkit_embedded_file(file, &length);
  if (!source) fail(STATUS_DEVICE_ERROR, "%s is not embedded in this program", file);

  cl_int status;
  cl_program program = clCreateProgramWithSource(context, 1, &source, &length, &status);
  check(status, "clCreateProgramWithSource");
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
    char* log = calloc(length + 1, 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, length, log, NULL);
    fail(STATUS_DEVICE_ERROR, "%s does not compile:\n%s", file, log);
  }

  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status, "clCreateKernel");
  clReleaseProgram(program);  // the kernel keeps it alive
  return kernel;
}

static float* new_array(size_t n) {
  float* array = malloc(n * sizeof(float));
  if (!array) fail(STATUS_BAD_OPTION, "the host has too little memory for %zu elements", n);
  return array;
}

static cl_mem upload(cl_context context, float* array, size_t n) {
  cl_int status;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, n * sizeof(float), array, &status);
  check(status, "clCreateBuffer");
  return buffer;
}

// Runs the kernel on at least n work-items, and returns the seconds that the device took.
static double run(cl_command_queue queue, cl_kernel kernel, cl_device_id device, size_t n) {
  size_t group;
  check(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, NULL),
        "clGetKernelWorkGroupInfo");
  if (group > 128) group = 128;
  const size_t items = (n + group - 1) / group * group;

  cl_event event;
  cl_ulong start = 0, end = 0;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, &event),
        "clEnqueueNDRangeKernel");
  check(clWaitForEvents(1, &event), "clWaitForEvents");
  clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
  clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
  clReleaseEvent(event);
  return (double)(end - start) * 1e-9;
}

static int ascending(const void* a, const void* b) {
  return (*(const float*)a > *(const float*)b) - (*(const float*)a < *(const float*)b);
}

static void report_time(float* seconds, size_t runs, double bytes, const Device* device, bool csv) {
  qsort(seconds, runs, sizeof(float), ascending);
  const double median = seconds[runs / 2], spread = (seconds[3 * runs / 4] - seconds[runs / 4]) / 2 / median;
  if (csv) {
    printf("step,device,ms,spread,rate,unit,share_of_peak\nadd,\"%s\",%g,%.4f,%g,B/s,\n", device->name,
           1e3 * median, spread, bytes / median);
  } else {
    printf("Time: %.4g ms, spread %.1f%%, %.3g GB/s\n", 1e3 * median, 100 * spread, bytes / median * 1e-9);
  }
}

int main(int argc, char** argv) {
  // Options, and a device with its context and queue
  const Options options = parse_options(argc, argv);
  if (options.list_devices) {
    list_devices(stdout);
    finish(STATUS_PASSED);
  }
  FILE* report = options.csv ? stderr : stdout;
  const Device device = choose_device(options.device);
  fprintf(report, "Device: %s (%s)\n", device.name, device.platform_name);
  const size_t n = options.size                ? options.size
                   : options.quick             ? 1001
                   : device.shares_host_memory ? 1 << 23
                                               : 1 << 26;

  cl_int status;
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device.platform, 0};
  cl_context context = clCreateContext(properties, 1, &device.id, NULL, NULL, &status);
  check(status, "clCreateContext");
  cl_command_queue queue = clCreateCommandQueue(context, device.id, CL_QUEUE_PROFILING_ENABLE, &status);
  check(status, "clCreateCommandQueue");

  // Data. The sum starts as NaN, so that an element that is never written fails the check.
  float *x = new_array(n), *y = new_array(n), *sum = new_array(n);
  srand48(options.seed);
  for (size_t i = 0; i < n; ++i) {
    x[i] = (float)drand48();
    y[i] = (float)drand48();
    sum[i] = NAN;
  }
  cl_mem buffers[] = {upload(context, x, n), upload(context, y, n), upload(context, sum, n)};

  // Kernel. The driver checks only each argument's size, so the types are ours to get right.
  cl_kernel kernel = build_kernel(context, device.id, "add.cl", "add");
  const cl_ulong count = n;
  for (cl_uint i = 0; i < 3; ++i)
    check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "clSetKernelArg");
  check(clSetKernelArg(kernel, 3, sizeof count, &count), "clSetKernelArg");
  run(queue, kernel, device.id, n);

  // Check
  check(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, n * sizeof(float), sum, 0, NULL, NULL),
        "clEnqueueReadBuffer");
  size_t wrong = 0;
  for (size_t i = 0; i < n; ++i) {
    const volatile float expected = x[i] + y[i];  // volatile, or an x87 host would keep extra bits
    wrong += sum[i] != expected;
  }
  fprintf(report, "Check add: %zu of %zu values are wrong\n", wrong, n);

  // Timing
  float* seconds = new_array(options.repeat);
  for (size_t i = 0; i < options.repeat; ++i) seconds[i] = (float)run(queue, kernel, device.id, n);
  report_time(seconds, options.repeat, 3.0 * sizeof(float) * (double)n, &device, options.csv);

  // In C, each object is released by hand.
  for (int i = 0; i < 3; ++i) clReleaseMemObject(buffers[i]);
  clReleaseKernel(kernel);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  free(seconds);
  free(sum);
  free(y);
  free(x);

  puts(wrong == 0 ? "PASSED" : "FAILED");
  finish(wrong == 0 ? STATUS_PASSED : STATUS_WRONG_RESULT);
}
