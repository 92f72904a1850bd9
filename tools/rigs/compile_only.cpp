// Compiles programs that mali_stand_in.c has kept, for a device that cannot run them.
//   compile-only FILE.cl...

#include <clkit/base/files.hpp>
#include <clkit/clkit.hpp>

#include <fcntl.h>
#include <cstdio>

// Takes the place of libdrm's. Mesa wants a fence after it has uploaded a program's constants, and
// crashes when the do-nothing GPU has none to give.
extern "C" int drmSyncobjExportSyncFile(int /*device*/, uint32_t /*handle*/, int* fence) {
  *fence = open("/dev/null", O_RDONLY);
  return 0;
}

namespace {

void compile(const clkit::Device& device, const std::string& source) {
  const std::string options = source.substr(2, source.find('\n') - 2);
  const char* text = source.c_str();
  cl_device_id id = device.get();
  cl_int status;
  const clkit::detail::ProgramHandle program(
      clCreateProgramWithSource(device.context(), 1, &text, nullptr, &status));
  clkit::check(status, "load the source");
  if (clBuildProgram(program.get(), 1, &id, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    throw clkit::Error(
        clkit::detail::query_text(clGetProgramBuildInfo, program.get(), id, CL_PROGRAM_BUILD_LOG));
  }
  const std::string names =
      clkit::detail::query_text(clGetProgramInfo, program.get(), CL_PROGRAM_KERNEL_NAMES);
  std::fprintf(stderr, "Compiled for %s: %s\n", device.name().c_str(), names.c_str());
}

}  // namespace

int main(int argc, char** argv) try {
  const clkit::Device device = clkit::Device::find("Mali");
  for (int i = 1; i < argc; ++i) compile(device, clkit::read_file(argv[i]));
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "error: %s\n", failure.what());
  return 1;
}
