// Preloaded into a sample, this turns its kernel launches into markers, as if the kernels were empty.
// With SPARE_LIBRARY set, the library's kernels still run, so that their checks cannot cover for the
// sample's own.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The source has a #line for each of its files, and the first .cl among them is the program's own.
static bool is_from_library(cl_kernel kernel) {
  cl_program program = NULL;
  size_t size = 0;
  clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
  char* source = calloc(size + 1, 1);
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);

  char* name_end = strstr(source, ".cl\"\n");
  if (name_end) *name_end = '\0';
  const char* quote = name_end ? strrchr(source, '"') : NULL;
  const bool from_library = quote && strncmp(quote, "\"clkit/", strlen("\"clkit/")) == 0;
  free(source);
  return from_library;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group, cl_uint waits,
                              const cl_event* wait_list, cl_event* event) {
  if (getenv("SPARE_LIBRARY") && is_from_library(kernel)) {
    __typeof__(clEnqueueNDRangeKernel)* launch = dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
    return launch(queue, kernel, dimensions, offset, items, group, waits, wait_list, event);
  }
  static _Thread_local bool said;
  if (!said) said = fputs("a launch was emptied\n", stderr) >= 0;
  return clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
}
