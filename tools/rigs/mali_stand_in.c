// Stands in for Arm's libmali.so where there is no Mali. PoCL does the work, under a Mali's name and
// limits, without double precision, and with Arm's way of delivering what kernels print.
//
//   -DWITHOUT_ICD        as the drivers that no loader can use
//   -DONLY_OPENCL_1_1    as the oldest Midgard drivers
//   STAND_IN_NAME        in the environment: the device's name, by default Mali-T860
//   STAND_IN_SOURCES     in the environment: a folder that gets each program that is compiled

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>

#include <dlfcn.h>
#include <stdbool.h>

#include "stand_in.h"

#ifdef ONLY_OPENCL_1_1
#define VERSION "OpenCL 1.1 stand-in"
#else
#define VERSION "OpenCL 1.2 stand-in"
#endif

// Every PoCL object points to one table of functions. `pocl` keeps what it held before our changes.
static cl_icd_dispatch pocl, *table;
static cl_platform_id platform;

static void (*print_callback)(const char*, size_t, size_t, void*);
static bool kernels_print;

static cl_int platform_info(cl_platform_id id, cl_platform_info key, size_t room, void* value, size_t* size) {
  if (key == CL_PLATFORM_NAME) return TEXT("ARM Platform");
  if (key == CL_PLATFORM_VERSION) return TEXT(VERSION);
  return pocl.clGetPlatformInfo(id, key, room, value, size);
}

static cl_int device_ids(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id* ids,
                         cl_uint* count) {
  if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT))) return CL_DEVICE_NOT_FOUND;
  return pocl.clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, room, ids, count);
}

static cl_int device_info(cl_device_id id, cl_device_info key, size_t room, void* value, size_t* size) {
  const char* name = getenv("STAND_IN_NAME");
  switch (key) {
    case CL_DEVICE_NAME: return TEXT(name ? name : "Mali-T860");
    case CL_DEVICE_VERSION: return TEXT(VERSION);
    case CL_DEVICE_EXTENSIONS: return TEXT("cl_khr_byte_addressable_store cl_arm_printf");
    case CL_DEVICE_TYPE: return NUMBER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_ADDRESS_BITS: return NUMBER(cl_uint, 64);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return NUMBER(size_t, 256);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return NUMBER(size_t, 256, 256, 256);
    case CL_DEVICE_LOCAL_MEM_SIZE: return NUMBER(cl_ulong, 32 << 10);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return NUMBER(cl_ulong, 64 << 10);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return NUMBER(cl_ulong, 8ULL << 30);  // more than a 32-bit host counts
    default: return pocl.clGetDeviceInfo(id, key, room, value, size);
  }
}

static cl_context create_context(const cl_context_properties* properties, cl_uint count,
                                 const cl_device_id* devices,
                                 void (*notify)(const char*, const void*, size_t, void*), void* data,
                                 cl_int* status) {
  for (; properties && properties[0] != 0; properties += 2) {
    if (properties[0] == CL_PRINTF_CALLBACK_ARM)
      memcpy(&print_callback, &properties[1], sizeof print_callback);
  }
  return pocl.clCreateContext(NULL, count, devices, notify, data, status);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                            const char* options, void (*notify)(cl_program, void*), void* data) {
  size_t size = 0;
  pocl.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
  char* source = calloc(size + 1, 1);
  pocl.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
  const cl_int status = pocl.clBuildProgram(program, count, devices, options, notify, data);

  const char* folder = getenv("STAND_IN_SOURCES");
  if (folder && *source && status == CL_SUCCESS) keep_source(folder, source, options);
  kernels_print |= strstr(source, "printf(") != NULL;
  free(source);
  return status;
}

// PoCL prints straight to the standard output. Arm's driver gives the text to a callback, or drops it.
static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                     const size_t* items, const size_t* group, cl_uint waits, const cl_event* wait_list,
                     cl_event* event) {
  FILE* printed = kernels_print ? tmpfile() : NULL;
  const int output = printed ? dup(STDOUT_FILENO) : -1;
  if (printed) dup2(fileno(printed), STDOUT_FILENO);
  const cl_int status =
      pocl.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, waits, wait_list, event);
  if (!printed) return status;

  pocl.clFinish(queue);
  dup2(output, STDOUT_FILENO);
  close(output);
  rewind(printed);
  char text[4096];
  for (size_t length; print_callback && (length = fread(text, 1, sizeof text, printed)) > 0;) {
    print_callback(text, length, feof(printed), NULL);
  }
  fclose(printed);
  return status;
}

static void start(void) {
  if (table) return;
  void* (*look_up)(const char*) = dlsym(dlopen("libpocl.so.2", RTLD_NOW), "clGetExtensionFunctionAddress");
  ((clIcdGetPlatformIDsKHR_fn)look_up("clIcdGetPlatformIDsKHR"))(1, &platform, NULL);

  table = *(cl_icd_dispatch**)platform;
  pocl = *table;
  table->clGetPlatformInfo = platform_info;
  table->clGetDeviceIDs = device_ids;
  table->clGetDeviceInfo = device_info;
  table->clCreateContext = create_context;
  table->clBuildProgram = build_program;
  table->clEnqueueNDRangeKernel = launch;
}

static cl_int platform_ids(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  start();
  if (platforms && room > 0) platforms[0] = platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  return platform_ids(room, platforms, count);
}

void* clGetExtensionFunctionAddress(__attribute__((unused)) const char* name) {
#ifndef WITHOUT_ICD
  if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return platform_ids;
#endif
  return NULL;
}

// The rest of the API, for when this library takes the loader's place. Every argument is an integer or a
// pointer, and no call has more than 14, so one signature serves them all.
typedef struct Opaque* Word;
#define WORDS(type)                                                                                       \
  type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k, type l, type m, \
      type n
#define FORWARD(call)                                   \
  Word forward_##call(WORDS(Word)) __asm__(#call);      \
  Word forward_##call(WORDS(Word)) {                    \
    start();                                            \
    Word (*function)(WORDS(Word)) = (void*)table->call; \
    return function(WORDS());                           \
  }

// clang-format off
FORWARD(clGetPlatformInfo) FORWARD(clGetDeviceIDs) FORWARD(clGetDeviceInfo)
FORWARD(clCreateContext) FORWARD(clCreateContextFromType) FORWARD(clRetainContext) FORWARD(clReleaseContext)
FORWARD(clGetContextInfo) FORWARD(clCreateCommandQueue) FORWARD(clRetainCommandQueue)
FORWARD(clReleaseCommandQueue) FORWARD(clGetCommandQueueInfo) FORWARD(clFlush) FORWARD(clFinish)
FORWARD(clCreateBuffer) FORWARD(clCreateSubBuffer) FORWARD(clRetainMemObject) FORWARD(clReleaseMemObject)
FORWARD(clGetMemObjectInfo) FORWARD(clSetMemObjectDestructorCallback) FORWARD(clGetSupportedImageFormats)
FORWARD(clGetImageInfo) FORWARD(clCreateSampler) FORWARD(clRetainSampler) FORWARD(clReleaseSampler)
FORWARD(clCreateProgramWithSource) FORWARD(clCreateProgramWithBinary) FORWARD(clRetainProgram)
FORWARD(clReleaseProgram) FORWARD(clBuildProgram) FORWARD(clGetProgramInfo) FORWARD(clGetProgramBuildInfo)
FORWARD(clCreateKernel) FORWARD(clCreateKernelsInProgram) FORWARD(clRetainKernel) FORWARD(clReleaseKernel)
FORWARD(clSetKernelArg) FORWARD(clGetKernelInfo) FORWARD(clGetKernelWorkGroupInfo) FORWARD(clWaitForEvents)
FORWARD(clGetEventInfo) FORWARD(clCreateUserEvent) FORWARD(clRetainEvent) FORWARD(clReleaseEvent)
FORWARD(clSetUserEventStatus) FORWARD(clSetEventCallback) FORWARD(clGetEventProfilingInfo)
FORWARD(clEnqueueReadBuffer) FORWARD(clEnqueueWriteBuffer) FORWARD(clEnqueueCopyBuffer)
FORWARD(clEnqueueReadBufferRect) FORWARD(clEnqueueWriteBufferRect) FORWARD(clEnqueueCopyBufferRect)
FORWARD(clEnqueueReadImage) FORWARD(clEnqueueWriteImage) FORWARD(clEnqueueCopyImage)
FORWARD(clEnqueueCopyImageToBuffer) FORWARD(clEnqueueCopyBufferToImage) FORWARD(clEnqueueMapBuffer)
FORWARD(clEnqueueMapImage) FORWARD(clEnqueueUnmapMemObject) FORWARD(clEnqueueNDRangeKernel)
#ifndef ONLY_OPENCL_1_1
FORWARD(clCreateImage) FORWARD(clGetKernelArgInfo) FORWARD(clEnqueueFillBuffer) FORWARD(clEnqueueFillImage)
FORWARD(clEnqueueMarkerWithWaitList) FORWARD(clEnqueueBarrierWithWaitList) FORWARD(clCreateSubDevices)
FORWARD(clRetainDevice) FORWARD(clReleaseDevice)
#endif
    // clang-format on
