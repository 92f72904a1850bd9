// Preloaded, this makes PoCL look like a graphics card, so that a program chooses that card's kernels. It
// keeps their sources for the maker's own compiler. PoCL gets them without the maker's instructions, which
// gives the host their signatures to check its arguments by. No kernel runs. In the environment:
//
//   STAND_IN_NAME, STAND_IN_EXTENSIONS, STAND_IN_GROUP, STAND_IN_LOCAL_KIB    what the card reports
//   STAND_IN_SM         NVIDIA's compute capability, such as 86
//   STAND_IN_SOURCES    a folder that gets each program that is compiled

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>

#include "stand_in.h"

#define NEXT(call) ((__typeof__(&(call)))dlsym(RTLD_NEXT, #call))

enum { COMPUTE_CAPABILITY_MAJOR = 0x4000, COMPUTE_CAPABILITY_MINOR };

static size_t setting(const char* name) { return strtoul(getenv(name), NULL, 10); }

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info key, size_t room, void* value, size_t* size) {
  return key == CL_PLATFORM_NAME ? TEXT("stand-in") : NEXT(clGetPlatformInfo)(id, key, room, value, size);
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info key, size_t room, void* value, size_t* size) {
  const size_t group = setting("STAND_IN_GROUP");
  switch (key) {
    case CL_DEVICE_NAME: return TEXT(getenv("STAND_IN_NAME"));
    case CL_DEVICE_EXTENSIONS: return TEXT(getenv("STAND_IN_EXTENSIONS"));
    case COMPUTE_CAPABILITY_MAJOR: return NUMBER(cl_uint, setting("STAND_IN_SM") / 10);
    case COMPUTE_CAPABILITY_MINOR: return NUMBER(cl_uint, setting("STAND_IN_SM") % 10);
    case CL_DEVICE_TYPE: return NUMBER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return NUMBER(cl_uint, 64);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return NUMBER(size_t, group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return NUMBER(size_t, group, group, 64);
    case CL_DEVICE_LOCAL_MEM_SIZE: return NUMBER(cl_ulong, setting("STAND_IN_LOCAL_KIB") << 10);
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

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* status) {
  char* source = NULL;
  size_t size = 0;
  FILE* joined = open_memstream(&source, &size);
  for (cl_uint i = 0; i < count; ++i)
    fwrite(texts[i], 1, lengths && lengths[i] ? lengths[i] : strlen(texts[i]), joined);
  fclose(joined);
  keep_source(getenv("STAND_IN_SOURCES"), source, "");

  overwrite_all(source, "__asm__ volatile(", "NO_PTX");
  overwrite_all(source, "__asm__(", "NO_PTX");
  overwrite_all(source, "//sm_90a ", "");
  const char* parts[] = {
      "#define NO_PTX(...)\n#define intel_sub_group_shuffle(word, lane) (word)\n"
      "#define sub_group_reduce_add(value) (value)\n#define get_max_sub_group_size() 1u\n#define "
      "get_sub_group_size() 1u\n"
      "#define get_num_sub_groups() 1u\n#define get_sub_group_id() 0u\n#define get_sub_group_local_id() 0u\n",
      source};
  cl_program program = NEXT(clCreateProgramWithSource)(context, 2, parts, NULL, status);
  free(source);
  return program;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group, cl_uint waits,
                              const cl_event* wait_list, cl_event* event) {
  (void)kernel, (void)offset;
  size_t group_size = 1;
  for (cl_uint axis = 0; group && axis < dimensions; ++axis) {
    group_size *= group[axis];
    if (items[axis] % group[axis] != 0 || group_size > setting("STAND_IN_GROUP"))
      return CL_INVALID_WORK_GROUP_SIZE;
  }
  return clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
}
