// The helpers of oclUtils.h, but for the report on a device.

#include "support.hpp"

#include <algorithm>

using namespace clkit::legacy;

namespace {

constexpr cl_int no_platform = -2000, unknown_error = -9999;

std::vector<cl_device_id> devices_of(cl_context context) {
  return query_array<cl_device_id>(clGetContextInfo, context, CL_CONTEXT_DEVICES);
}

/// Empty if the build failed, and none if the device is not the program's.
std::optional<std::string> binary_of(cl_program program, cl_device_id device) {
  const auto devices = query_array<cl_device_id>(clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  const size_t index = std::find(devices.begin(), devices.end(), device) - devices.begin();
  if (index == devices.size()) return std::nullopt;

  const auto built =
      query_array<cl_build_status>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
  if (built.empty() || built[0] != CL_BUILD_SUCCESS) return "";
  const auto sizes = query_array<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  if (sizes.size() != devices.size()) return "";

  std::vector<std::string> binaries(sizes.size());
  std::vector<char*> places;
  for (size_t i = 0; i < sizes.size(); ++i) places.push_back(binaries[i].assign(sizes[i], '\0').data());
  const cl_int status =
      clGetProgramInfo(program, CL_PROGRAM_BINARIES, places.size() * sizeof(char*), places.data(), nullptr);
  return status == CL_SUCCESS ? binaries[index] : "";
}

void log_section(const char* title, const std::string& text) {
  shrLog("\n%s\n%s:\n%s\n%s\n", HDASHLINE, title, text.c_str(), HDASHLINE);
}

}  // namespace

void __oclCheckErrorEX(cl_int got, cl_int want, void (*cleanup)(int), const char* file, int line) {
  if (got == want) return;
  const cl_int code = got != 0 ? got : unknown_error;
  shrLog("\n !!! Error # %d (%s) at line %d , in file %s !!!\n\n", code, oclErrorString(code), line, file);
  give_up(cleanup, code);
}

const char* oclErrorString(cl_int status) {
  if (status > CL_SUCCESS || status < CL_INVALID_GLOBAL_WORK_SIZE) return "Unspecified Error";
  return status < CL_MAP_FAILURE && status > CL_INVALID_VALUE ? "" : clkit::status_name(status);
}

const char* oclImageFormatString(cl_uint order_or_type) {
  // The constants of each kind are consecutive.
  constexpr const char* orders[] = {"CL_R",    "CL_A",    "CL_RG",   "CL_RA",        "CL_RGB",
                                    "CL_RGBA", "CL_BGRA", "CL_ARGB", "CL_INTENSITY", "CL_LUMINANCE"};
  constexpr const char* types[] = {"CL_SNORM_INT8",       "CL_SNORM_INT16",     "CL_UNORM_INT8",
                                   "CL_UNORM_INT16",      "CL_UNORM_SHORT_565", "CL_UNORM_SHORT_555",
                                   "CL_UNORM_INT_101010", "CL_SIGNED_INT8",     "CL_SIGNED_INT16",
                                   "CL_SIGNED_INT32",     "CL_UNSIGNED_INT8",   "CL_UNSIGNED_INT16",
                                   "CL_UNSIGNED_INT32",   "CL_HALF_FLOAT",      "CL_FLOAT"};
  if (order_or_type - CL_R < std::size(orders)) return orders[order_or_type - CL_R];
  if (order_or_type - CL_SNORM_INT8 < std::size(types)) return types[order_or_type - CL_SNORM_INT8];
  return "Unknown";
}

cl_int oclGetPlatformID(cl_platform_id* platform) {
  const std::optional<Choice> best = best_choice();
  *platform = best ? best->platform : nullptr;
  if (!best) shrLog("No OpenCL platform with a device was found!\n\n");
  return best ? CL_SUCCESS : no_platform;
}

cl_device_id oclGetFirstDev(cl_context context) { return oclGetDev(context, 0); }

cl_device_id oclGetDev(cl_context context, unsigned int index) {
  const std::vector<cl_device_id> devices = devices_of(context);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): programs compare with -1
  return index < devices.size() ? devices[index] : reinterpret_cast<cl_device_id>(-1);
}

cl_device_id oclGetMaxFlopsDev(cl_context context) {
  const auto speed = [](cl_device_id device) {
    return uint64_t{device_value<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS)} *
           device_value<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  };
  const std::vector<cl_device_id> devices = devices_of(context);
  const auto slower = [&](cl_device_id a, cl_device_id b) { return speed(a) < speed(b); };
  return oclGetDev(context, std::max_element(devices.begin(), devices.end(), slower) - devices.begin());
}

int oclGetDevCap(cl_device_id device) {
  if (!has_extension(device, "cl_nv_device_attribute_query")) return -1;
  return 10 * device_value<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
         device_value<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
}

void oclPrintDevName(int log_mode, cl_device_id device) {
  shrLogEx(log_mode, 0, "%s", device_text(device, CL_DEVICE_NAME).c_str());
}

char* oclLoadProgSource(const char* file, const char* preamble, size_t* length) {
  if (!file) return nullptr;
  std::string text;
  attempt(false, [&] { text = clkit::read_file(clkit::is_file(file) ? file : find_in_project(file)); });
  if (text.empty()) return nullptr;

  // Compilers take a byte-order mark only at the very start, so it cannot follow a preamble.
  if (preamble && *preamble) text = preamble + text.substr(clkit::starts_with(text, "\xEF\xBB\xBF") ? 3 : 0);
  if (length) *length = text.size();
  return allocated_copy(text);
}

void oclLogBuildInfo(cl_program program, cl_device_id device) {
  log_section("Build Log", query_string(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG));
}

void oclLogPtx(cl_program program, cl_device_id device, const char* file) {
  const std::optional<std::string> binary = binary_of(program, device);
  if (!binary) return;
  if (!file) return log_section("Program Binary", *binary);
  shrLog("\nWriting ptx to separate file: %s ...\n\n", file);
  attempt(true, [&] { clkit::write_file(file, *binary); });
}

void oclGetProgBinary(cl_program program, cl_device_id device, char** binary, size_t* length) {
  if (const std::optional<std::string> bytes = binary_of(program, device)) {
    *binary = allocated_copy(*bytes);
    *length = bytes->size();
  }
}

void oclDeleteMemObjs(cl_mem* objects, int count) {
  for (int i = 0; i < count; ++i) {
    if (objects[i]) clReleaseMemObject(objects[i]);
  }
}
