#define _GNU_SOURCE  // strcasestr
#include "device.h"

#include <stdlib.h>
#include <string.h>

#include "options.h"

enum { MOST = 64 };

void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS)
    fail(STATUS_DEVICE_ERROR, "%s returned %d; CL/cl.h names the codes", call, status);
}

static Device describe(cl_platform_id platform, cl_device_id id) {
  Device device = {.platform = platform, .id = id};
  clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof device.platform_name, device.platform_name, NULL);
  clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof device.name, device.name, NULL);
  clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof device.type, &device.type, NULL);
  clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &device.compute_units, NULL);
  clGetDeviceInfo(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(cl_bool), &device.shares_host_memory, NULL);
  return device;
}

// A simulator claims to be a CPU and a GPU at once.
static bool is_gpu(const Device* device) {
  return (device->type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU;
}

// A graphics card, then a GPU that shares the host's memory, then a CPU, then a simulator.
static int rank(const Device* device) {
  if (is_gpu(device)) return device->shares_host_memory ? 2 : 3;
  return device->type & CL_DEVICE_TYPE_GPU ? 0 : 1;
}

static int better_first(const void* left, const void* right) {
  const Device *a = left, *b = right;
  return rank(a) != rank(b) ? rank(b) - rank(a) : (int)b->compute_units - (int)a->compute_units;
}

static size_t find_devices(Device devices[MOST]) {
  cl_platform_id platforms[MOST];
  cl_uint platform_count = 0;
  clGetPlatformIDs(MOST, platforms, &platform_count);

  size_t count = 0;
  for (cl_uint p = 0; p < platform_count && p < MOST; ++p) {
    cl_device_id ids[MOST];
    cl_uint found = 0;  // a platform without devices may leave it unwritten
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, ids, &found);
    for (cl_uint d = 0; d < found && count < MOST; ++d) devices[count++] = describe(platforms[p], ids[d]);
  }
  if (count == 0) {
    fail(STATUS_DEVICE_ERROR,
         "no OpenCL device. Install your GPU's driver, or PoCL for the CPU: `make setup`");
  }
  qsort(devices, count, sizeof(Device), better_first);
  return count;
}

static bool matches(const Device* device, size_t index, const char* wanted) {
  if (!wanted || !*wanted) return true;
  if (wanted[strspn(wanted, "0123456789")] == '\0') return strtoul(wanted, NULL, 10) == index;
  if (strcasecmp(wanted, "gpu") == 0) return is_gpu(device);
  if (strcasecmp(wanted, "cpu") == 0) return device->type & CL_DEVICE_TYPE_CPU;
  return strcasestr(device->name, wanted) || strcasestr(device->platform_name, wanted);
}

void list_devices(FILE* stream) {
  Device devices[MOST];
  const size_t count = find_devices(devices);
  for (size_t i = 0; i < count; ++i)
    fprintf(stream, "  %zu: %s (%s)\n", i, devices[i].name, devices[i].platform_name);
}

Device choose_device(const char* wanted) {
  Device devices[MOST];
  const size_t count = find_devices(devices);
  for (size_t i = 0; i < count; ++i) {
    if (matches(&devices[i], i, wanted)) return devices[i];
  }
  list_devices(stderr);
  fail(STATUS_BAD_OPTION, "none of these devices matches \"%s\"", wanted);
}
