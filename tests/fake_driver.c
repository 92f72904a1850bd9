// An OpenCL driver whose devices only describe themselves.
//
//   -DDEVICES='{"name", type, compute units, unified memory, "version"}, ...'
//   -DCRASH_IN=name    in on_load, device_ids or create_context

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <signal.h>
#include <string.h>

#define GPU CL_DEVICE_TYPE_GPU
#define CPU CL_DEVICE_TYPE_CPU
#define QUOTE(name) #name
#define NAME_OF(macro) QUOTE(macro)
#define MAY_CRASH() (strcmp(NAME_OF(CRASH_IN), __func__) == 0 ? raise(SIGSEGV) : 0)

typedef struct {
  const char* name;  // null ends the list, and "" is a device that answers no question
  cl_device_type type;
  cl_uint units;
  cl_bool unified;
  const char* version;
} Description;

struct _cl_platform_id {
  const cl_icd_dispatch* table;
};
struct _cl_device_id {
  const cl_icd_dispatch* table;
  const Description* description;
};

static const Description descriptions[16] = {DEVICES};
static const cl_icd_dispatch table;
static struct _cl_platform_id platform = {&table};
static struct _cl_device_id devices[16];

static cl_int answer(const void* data, size_t size, size_t room, void* value, size_t* size_out) {
  if (value) memcpy(value, data, size < room ? size : room);
  if (size_out) *size_out = size;
  return CL_SUCCESS;
}

#define TEXT(text) answer(text, strlen(text) + 1, room, value, size)
#define VALUE(type, number) answer(&(type){number}, sizeof(type), room, value, size)

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info key, size_t room, void* value, size_t* size) {
  return TEXT(key == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Fake");
}

// Like Mesa, it leaves the count unwritten when it has no device.
static cl_int device_ids(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id* ids,
                         cl_uint* count) {
  MAY_CRASH();
  cl_uint found = 0;
  for (; descriptions[found].name; ++found) {
    devices[found] = (struct _cl_device_id){&table, &descriptions[found]};
    if (ids && found < room) ids[found] = &devices[found];
  }
  if (count && found) *count = found;
  return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int device_info(cl_device_id id, cl_device_info key, size_t room, void* value, size_t* size) {
  const Description* device = id->description;
  if (!*device->name) return CL_OUT_OF_HOST_MEMORY;
  switch (key) {
    case CL_DEVICE_NAME: return TEXT(device->name);
    case CL_DEVICE_VERSION: return TEXT(device->version ? device->version : "OpenCL 3.0");
    case CL_DEVICE_PLATFORM: return VALUE(cl_platform_id, &platform);
    case CL_DEVICE_TYPE: return VALUE(cl_device_type, device->type);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return VALUE(cl_uint, device->units);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return VALUE(cl_bool, device->unified);
    default: return VALUE(cl_ulong, 1);
  }
}

static cl_context create_context(const cl_context_properties* properties, cl_uint count,
                                 const cl_device_id* ids,
                                 void (*notify)(const char*, const void*, size_t, void*), void* data,
                                 cl_int* status) {
  MAY_CRASH();
  *status = CL_OUT_OF_HOST_MEMORY;
  return NULL;
}

static cl_int platform_ids(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  if (platforms && room > 0) platforms[0] = &platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

void* clGetExtensionFunctionAddress(const char* name) {
  return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? platform_ids : NULL;
}

__attribute__((constructor)) static void on_load(void) { MAY_CRASH(); }

static const cl_icd_dispatch table = {.clGetPlatformInfo = clGetPlatformInfo,
                                      .clGetDeviceIDs = device_ids,
                                      .clGetDeviceInfo = device_info,
                                      .clCreateContext = create_context};
