#include <CL/cl.h>

#include <string>

cl_context open_gpu();
cl_program build(cl_context context, std::string file);
