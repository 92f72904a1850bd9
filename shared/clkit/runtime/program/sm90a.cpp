#include <clkit/runtime/program/sm90a.hpp>

#include <clkit/base/text.hpp>

#include <algorithm>
#include <cstdio>

namespace clkit::detail {
namespace {

const char* const mark = "//sm_90a ";

void replace_all(std::string& text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
}

/// Before PTX 8.5, tensormap.replace took strides in units of 16 bytes, so tma.h would load wrong data.
void require_strides_in_bytes(const std::string& ptx) {
  int major = 0, minor = 0;
  std::sscanf(ptx.c_str() + std::min(ptx.find(".version "), ptx.size()), ".version %d.%d", &major, &minor);
  if (std::pair(major, minor) >= std::pair(8, 5)) return;
  throw Unsupported(
      concat("the driver has PTX ", major, ".", minor, ", and TMA needs 8.5 (driver 555 or later)"));
}

}  // namespace

std::string ptx_for_sm90a(std::string ptx) {
  if (contains(ptx, "tensormap.replace")) require_strides_in_bytes(ptx);
  if (!contains(ptx, ".target sm_90a")) replace_all(ptx, ".target sm_90", ".target sm_90a");
  // The assembler ignores setmaxnreg unless it knows how many registers a group starts with.
  if (contains(ptx, "setmaxnreg")) replace_all(ptx, "\n.reqntid", "\n.minnctapersm 1\n.reqntid");
  replace_all(ptx, mark, "");
  return ptx;
}

bool needs_sm90a(const Device& device, const std::string& source) {
  return device.traits().nvidia_sm == 90 && contains(source, mark);
}

ProgramHandle rebuild_for_sm90a(const Device& device, std::string ptx, const std::string& options,
                                std::string& log) {
  ptx = ptx_for_sm90a(std::move(ptx));
  cl_device_id id = device.get();
  const size_t size = ptx.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(ptx.data());
  cl_int status;
  ProgramHandle program(clCreateProgramWithBinary(device.context(), 1, &id, &size, &bytes, nullptr, &status));
  if (status == CL_SUCCESS) {
    status = clBuildProgram(program.get(), 1, &id, options.c_str(), nullptr, nullptr);
    log += query_text(clGetProgramBuildInfo, program.get(), id, CL_PROGRAM_BUILD_LOG);
  }
  if (status == CL_SUCCESS) return program;
  throw Unsupported(concat("the driver refuses code for sm_90a: ", status_name(status), "\n", log), status);
}

}  // namespace clkit::detail
