// Every OpenCL header includes this one, after the program has had its chance to choose a version.
#pragma once
#pragma GCC system_header

#include <clkit/runtime/opencl_version.h>

#include_next <CL/cl_version.h>
