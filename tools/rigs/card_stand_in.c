// Preloaded, this makes PoCL look like an NVIDIA card, so that a program chooses that card's kernels. It keeps
// their sources for NVIDIA's own compiler. PoCL gets them without their PTX, which gives the host their
// signatures to check its arguments by. No kernel runs.
//
//   STAND_IN_SM          in the environment: the compute capability, such as 86
//   STAND_IN_SOURCES     in the environment: a folder that gets each program that is compiled

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>

#include "stand_in.h"

#define NEXT(call) ((__typeof__(&(call)))dlsym(RTLD_NEXT, #call))

enum { COMPUTE_CAPABILITY_MAJOR = 0x4000, COMPUTE_CAPABILITY_MINOR, LARGEST_GROUP = 1024 };

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info key, size_t room, void* value, size_t* size) {
  const cl_uint sm = strtoul(getenv("STAND_IN_SM"), NULL, 10);
  switch (key) {
    case CL_DEVICE_NAME: return TEXT("NVIDIA stand-in");
    case CL_DEVICE_EXTENSIONS: return TEXT("cl_khr_fp64 cl_khr_int64_base_atomics cl_nv_device_attribute_query");
    case COMPUTE_CAPABILITY_MAJOR: return NUMBER(cl_uint, sm / 10);
    case COMPUTE_CAPABILITY_MINOR: return NUMBER(cl_uint, sm % 10);
    case CL_DEVICE_TYPE: return NUMBER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return NUMBER(cl_uint, 64);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return NUMBER(size_t, LARGEST_GROUP);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return NUMBER(size_t, LARGEST_GROUP, LARGEST_GROUP, 64);
    case CL_DEVICE_LOCAL_MEM_SIZE: return NUMBER(cl_ulong, 48 << 10);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return NUMBER(cl_bool, CL_FALSE);
    default: return NEXT(clGetDeviceInfo)(id, key, room, value, size);
  }
}

static void overwrite_all(char* text, const char* old, const char* new_start) {
  for (char* at = text; (at = strstr(at, old));) {
    memset(at, ' ', strlen(old) - 1);  // its parenthesis stays
    for (const char* letter = new_start; *letter; ++letter) *at++ = *letter;
  }
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                                     cl_int* status) {
  char* source = NULL;
  size_t size = 0;
  FILE* joined = open_memstream(&source, &size);
  for (cl_uint i = 0; i < count; ++i) fwrite(texts[i], 1, lengths && lengths[i] ? lengths[i] : strlen(texts[i]), joined);
  fclose(joined);
  keep_source(getenv("STAND_IN_SOURCES"), source, "");

  overwrite_all(source, "__asm__ volatile(", "NO_PTX");
  overwrite_all(source, "__asm__(", "NO_PTX");
  overwrite_all(source, "//sm_90a ", "");
  const char* parts[] = {"#define NO_PTX(...)\n", source};
  cl_program program = NEXT(clCreateProgramWithSource)(context, 2, parts, NULL, status);
  free(source);
  return program;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* items, const size_t* group, cl_uint waits, const cl_event* wait_list,
                              cl_event* event) {
  (void)kernel, (void)offset;
  size_t group_size = 1;
  for (cl_uint axis = 0; group && axis < dimensions; ++axis) {
    group_size *= group[axis];
    if (items[axis] % group[axis] != 0 || group_size > LARGEST_GROUP) return CL_INVALID_WORK_GROUP_SIZE;
  }
  return clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
}
