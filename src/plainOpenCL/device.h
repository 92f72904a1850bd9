#pragma once

#include <CL/cl.h>
#include <stdio.h>

typedef struct {
  cl_platform_id platform;
  cl_device_id id;
  cl_device_type type;
  cl_uint compute_units;
  cl_bool shares_host_memory;
  char name[256], platform_name[256];
} Device;

// By index, "gpu", "cpu" or part of a name; the best for NULL.
Device choose_device(const char* wanted);
void list_devices(FILE* stream);

// Exits unless an OpenCL call succeeded.
void check(cl_int status, const char* call);
