#include "common.h"

#include <cstdio>

int main(int argc, char**) {
  cl_context context = open_gpu();
  cl_device_id device = 0;
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
  cl_kernel kernel = clCreateKernel(build(context, "assets/sgemm.cl"), "sgemm", NULL);

  float m[12] = {1, 2, 3, 4, 5, 6, 7, 8};
  cl_mem matrices = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof m, m, NULL);
  size_t items = argc > 2 ? 16 : 4;
  clSetKernelArg(kernel, 0, sizeof matrices, &matrices);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, matrices, CL_TRUE, 0, sizeof m, m, 0, NULL, NULL);
  std::printf("%g %g %g %g\n", m[8], m[9], m[10], m[11]);
}
