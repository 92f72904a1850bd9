// Preloaded into a sample, this replaces the text FAULT_OLD with FAULT_NEW in its kernels' source.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char* joined(cl_uint count, const char** strings, const size_t* lengths) {
  char* source = NULL;
  size_t size = 0;
  FILE* stream = open_memstream(&source, &size);
  for (cl_uint i = 0; i < count; ++i)
    fwrite(strings[i], 1, lengths && lengths[i] > 0 ? lengths[i] : strlen(strings[i]), stream);
  fclose(stream);
  return source;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* status) {
  __typeof__(clCreateProgramWithSource)* create = dlsym(RTLD_NEXT, "clCreateProgramWithSource");
  const char* old = getenv("FAULT_OLD");
  char* source = joined(count, strings, lengths);
  char* found = old ? strstr(source, old) : NULL;

  cl_program program = NULL;
  if (found) {
    fputs("a fault was planted\n", stderr);
    *found = '\0';
    const char* parts[] = {source, getenv("FAULT_NEW"), found + strlen(old)};
    program = create(context, 3, parts, NULL, status);
  } else {
    program = create(context, count, strings, lengths, status);
  }
  free(source);
  return program;
}
