// The OpenCL helpers of NVIDIA's OpenCL SDK 4.2, for old projects. See docs/migrating.md.
#ifndef OCL_UTILS_H
#define OCL_UTILS_H

// For projects with rules of their own. common_opencl.mk defines these before any header.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#endif

#include <CL/opencl.h>
#include <shrUtils.h>

#define OCL_SDKREVISION "7027912"

#ifndef CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV
#define CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV 0x4000
#define CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV 0x4001
#define CL_DEVICE_REGISTERS_PER_BLOCK_NV 0x4002
#define CL_DEVICE_WARP_SIZE_NV 0x4003
#define CL_DEVICE_GPU_OVERLAP_NV 0x4004
#define CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV 0x4005
#define CL_DEVICE_INTEGRATED_MEMORY_NV 0x4006
#endif

#define oclCheckErrorEX(got, want, cleanup) __oclCheckErrorEX(got, want, cleanup, __FILE__, __LINE__)
#define oclCheckError(got, want) oclCheckErrorEX(got, want, 0)

extern "C" {

/// On a difference, logs it and calls `cleanup`, or else exits, with `got` as the code, or -9999 for 0.
void __oclCheckErrorEX(cl_int got, cl_int want, void (*cleanup)(int), const char* file, int line);
const char* oclErrorString(cl_int status);
const char* oclImageFormatString(cl_uint order_or_type);

// Devices.

/// The platform of the best device, or of the one that CLKIT_DEVICE names.
cl_int oclGetPlatformID(cl_platform_id* platform);
cl_device_id oclGetFirstDev(cl_context context);
/// (cl_device_id)-1 if there is no such device.
cl_device_id oclGetDev(cl_context context, unsigned int index);
cl_device_id oclGetMaxFlopsDev(cl_context context);
/// 90 for NVIDIA's compute capability 9.0, and -1 for other vendors.
int oclGetDevCap(cl_device_id device);
void oclPrintDevName(int log_mode, cl_device_id device);
void oclPrintDevInfo(int log_mode, cl_device_id device);

// Programs.

/// The preamble and then the file, from malloc. Null if the file is missing or empty.
char* oclLoadProgSource(const char* file, const char* preamble, size_t* length);
void oclLogBuildInfo(cl_program program, cl_device_id device);
/// Writes the program's binary to the file, or to the log if that is null.
void oclLogPtx(cl_program program, cl_device_id device, const char* file);
void oclGetProgBinary(cl_program program, cl_device_id device, char** binary, size_t* length);

void oclDeleteMemObjs(cl_mem* objects, int count);
}

#endif
