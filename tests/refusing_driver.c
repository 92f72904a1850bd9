// Preloaded, this stands in for a driver that refuses the programs whose source has the text REFUSED_TEXT:
// at their build, or else at each launch of the kernel REFUSED_KERNEL.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define REAL(call) ((__typeof__(call)*)dlsym(RTLD_NEXT, #call))

static bool is_refused(cl_program program) {
  size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
  char* source = calloc(size + 1, 1);
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
  const char* text = getenv("REFUSED_TEXT");
  const bool found = text && strstr(source, text);
  free(source);
  return found;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  const bool refuses = !getenv("REFUSED_KERNEL") && is_refused(program);
  return REAL(clBuildProgram)(program, count, devices, refuses ? "-Dkernel=refused" : options, notify, data);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group, cl_uint waits,
                              const cl_event* events, cl_event* event) {
  char name[256] = "";
  cl_program program = NULL;
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
  const char* refused = getenv("REFUSED_KERNEL");
  if (refused && strcmp(name, refused) == 0 && is_refused(program)) return CL_OUT_OF_RESOURCES;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, waits, events, event);
}
