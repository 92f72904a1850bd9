// OpenCL 1.1 dropped this call, and today's drivers refuse it or crash. Programs used it to turn
// profiling on, so a program that has the call gets queues that profile from the start.

#include "support.hpp"

extern "C" const bool clkit_always_profile = true;

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties* old_properties) {
  cl_command_queue_properties present = 0;
  const cl_int status = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof present, &present, nullptr);
  if (status != CL_SUCCESS) return status;
  if (old_properties) *old_properties = present;

  // Running in order, and profiling, are right whatever was asked for.
  const bool possible = enable ? !(properties & ~present & CL_QUEUE_PROFILING_ENABLE)
                               : !(properties & present & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  return possible ? CL_SUCCESS : CL_INVALID_QUEUE_PROPERTIES;
}
