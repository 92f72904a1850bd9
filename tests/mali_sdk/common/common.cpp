#include "common.h"

#include <fstream>
#include <sstream>

cl_context open_gpu() {
  cl_platform_id platform = 0;
  clGetPlatformIDs(1, &platform, NULL);
  cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
  return clCreateContextFromType(properties, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
}

cl_program build(cl_context context, std::string file) {
  std::ostringstream text;
  text << std::ifstream(file.c_str()).rdbuf();
  std::string source = text.str();
  const char* parts[] = {"#define SIDE 2\n\n", source.c_str()};
  cl_program program = clCreateProgramWithSource(context, 2, parts, NULL, NULL);
  clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
  return program;
}
