#include <oclUtils.h>
#include <shrQATest.h>

extern "C" {
#include <gold.h>
}

#if !defined(UNIX) || defined(NDEBUG) || defined(_DEBUG) || defined(GPU_PROFILING)
#error the old rules define UNIX alone
#endif

int main(int argc, char** argv) {
  shrQAStart(argc, argv);
  shrSetLogFileName("oclSaxpy.txt");
  int n = 1001;
  shrGetCmdLineArgumenti(argc, (const char**)argv, "n", &n);

  cl_platform_id platform;
  cl_device_id device;
  cl_int error = oclGetPlatformID(&platform);
  oclCheckError(error, CL_SUCCESS);
  cl_uint count = 0;
  oclCheckError(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count), CL_SUCCESS);
  oclCheckError(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL), CL_SUCCESS);
  oclPrintDevInfo(LOGBOTH, device);
  cl_context context = clCreateContext(0, 1, &device, NULL, NULL, &error);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);

  char* path = shrFindFilePath("Saxpy.cl", argv[0]);
  shrCheckError(path != NULL, shrTRUE);
  char* preamble = NULL;
  shrGetCmdLineArgumentstr(argc, (const char**)argv, "preamble", &preamble);
  size_t length;
  char* source = oclLoadProgSource(path, preamble ? preamble : "", &length);
  cl_program program = clCreateProgramWithSource(context, 1, (const char**)&source, &length, &error);
  error =
      clBuildProgram(program, 0, NULL, "-cl-nv-verbose -cl-mad-enable -cl-nv-maxrregcount=32", NULL, NULL);
  if (error != CL_SUCCESS) {
    shrLogEx(LOGBOTH | ERRORMSG, error, STDERROR);
    oclLogBuildInfo(program, oclGetFirstDev(context));
    oclLogPtx(program, oclGetFirstDev(context), "oclSaxpy.ptx");
    oclCheckError(error, CL_SUCCESS);
  }
  char* binary = NULL;
  oclGetProgBinary(program, oclGetMaxFlopsDev(context), &binary, &length);
  shrCheckError(binary != NULL && length > 0 && oclGetDev(context, 1) == (cl_device_id)-1, shrTRUE);

  std::vector<float> x(n), y(n), result(n);
  shrFillArray(&x[0], n);
  shrFillArray(&y[0], n);
  const size_t bytes = n * sizeof(float), local = 64, global = shrRoundUp((int)local, n);
  cl_mem buffers[3] = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, &x[0], &error),
                       clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, &y[0], &error), NULL};
  const float a = FACTOR;
  cl_kernel kernel = clCreateKernel(program, "Saxpy", &error);
  error |= clSetKernelArg(kernel, 0, sizeof a, &a);
  error |= clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[0]);
  error |= clSetKernelArg(kernel, 2, sizeof(cl_mem), &buffers[1]);
  error |= clSetKernelArg(kernel, 3, sizeof n, &n);
  error |= clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
  error |= clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, bytes, &result[0], 0, NULL, NULL);
  oclCheckError(error, CL_SUCCESS);

  saxpyGold(a, &x[0], &y[0], n);
  const shrBOOL match = shrComparefet(&y[0], &result[0], n, 0.0f, 0);
  shrLogEx(LOGBOTH | MASTER, 0, "oclSaxpy, Size = %u elements, Workgroup = %u\n", n, local);
  oclDeleteMemObjs(buffers, 3);
  free(binary);
  free(source);
  free(path);
  shrQAFinishExit(argc, (const char**)argv, match == shrTRUE ? QA_PASSED : QA_FAILED);
}
