// The version of the API for a file that chooses none: the newest that the headers have, as with a plain
// compiler, but with no remark about that and no warning for the calls of OpenCL 1.2.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#if __has_include(<CL/cl_half.h>)  // which came with 3.0
#define CL_TARGET_OPENCL_VERSION 300
#else
#define CL_TARGET_OPENCL_VERSION 220
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#endif
