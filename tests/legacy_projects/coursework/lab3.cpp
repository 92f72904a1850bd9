#include <CL/cl.h>
#include <multithreading.h>
extern "C" {
#include <oclUtils.h>
}

#include "size.h"

using namespace std;

int array[SIZE];  // C++11 has a std::array

int fill_array(int first) {  // it never returns its int
  for (register int i = 0; i < SIZE; ++i) array[i] = first + i;
}

int main(int argc, const char** argv) {
  fill_array(argc);
  cl_int error;
  cl_context context = clCreateContextFromType(0, CL_DEVICE_TYPE_GPU, NULL, NULL, &error);
  oclCheckError(context > 0 && 0 < context, shrTRUE);
  cl_command_queue queue = clCreateCommandQueue(context, oclGetFirstDev(context), 0, &error);
  oclCheckError(clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, NULL), CL_SUCCESS);

  char* source = oclLoadProgSource("sum.cl", "", NULL);
  if (source <= NULL) shrEXIT(0, NULL);
  char* options = "";
  if (shrCheckCmdLineFlag(argc, argv, "lock-step")) options = "-DLOCK_STEP";
  cl_program program = clCreateProgramWithSource(context, 1, (const char**)&source, NULL, &error);
  oclCheckError(clBuildProgram(program, 0, NULL, options, NULL, NULL), CL_SUCCESS);

  cl_kernel kernel = clCreateKernel(program, "sum", &error);
  cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof array, array, &error);
  int size = SIZE;
  size_t range[] = {size};
  cl_event event;
  clSetKernelArg(kernel, 0, sizeof data, &data);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, range, range, 0, NULL, &event);
  oclCheckError(clEnqueueWaitForEvents(queue, 1, &event), CL_SUCCESS);
  clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof array, array, 0, NULL, NULL);
  cl_ulong end;
  oclCheckError(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL), CL_SUCCESS);

  shrLog(LOGCONSOLE | DELTAT, 0.25, "sum %d\n", array[0]);
  cl_uint none = 0, two = 2;
  oclCheckError(abs(none - two), 2);
  shrLog(LOGCONSOLE, none, "own threads %d\n", cutEndThread(OWN_THREADS));
}
