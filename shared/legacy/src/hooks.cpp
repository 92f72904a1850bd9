// project.mk links with --wrap for these calls. They let a program that assumes an NVIDIA GPU run on
// whatever device there is.

#include "support.hpp"

#include <clkit/runtime/device/drivers.hpp>

#include <algorithm>

using namespace clkit::legacy;

using ContextCallback = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);
using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

extern "C" {
decltype(clGetPlatformIDs) __real_clGetPlatformIDs;
decltype(clGetDeviceIDs) __real_clGetDeviceIDs;
decltype(clBuildProgram) __real_clBuildProgram;
decltype(clCreateProgramWithSource) __real_clCreateProgramWithSource;
decltype(clCreateCommandQueue) __real_clCreateCommandQueue;

// It is linked, with queue_property.cpp, only into programs that call clSetCommandQueueProperty.
extern const bool clkit_always_profile __attribute__((weak));
}

namespace {

/// Drops -cl-nv-verbose and its like, with a value that follows as a word of its own.
std::string without_nvidia_options(const std::string& options) {
  std::vector<std::string> kept;
  bool after_dropped = false;
  for (const std::string& word : clkit::split(options, " \t\n")) {
    const bool is_value = after_dropped && word[0] != '-';
    after_dropped = clkit::starts_with(word, "-cl-nv-");
    if (!after_dropped && !is_value) kept.push_back(word);
  }
  return clkit::join(kept, " ");
}

bool is_simulated(cl_context context) {
  const auto devices = query_array<cl_device_id>(clGetContextInfo, context, CL_CONTEXT_DEVICES);
  bool simulated = false;
  attempt(false, [&] { simulated = !devices.empty() && clkit::Device(devices[0]).traits().simulator; });
  return simulated;
}

}  // namespace

// The best device's platform comes first, since many programs look no further.
extern "C" cl_int __wrap_clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  clkit::detail::load_drivers();
  const std::optional<Choice> best = best_choice();
  const cl_int status = __real_clGetPlatformIDs(room, platforms, count);
  cl_uint total = 0;
  if (status != CL_SUCCESS || !platforms || !best ||
      __real_clGetPlatformIDs(0, nullptr, &total) != CL_SUCCESS) {
    return status;
  }
  cl_platform_id* last = platforms + std::min(room, total) - 1;
  cl_platform_id* place = std::find(platforms, last, best->platform);
  std::copy_backward(platforms, place, place + 1);
  platforms[0] = best->platform;
  return status;
}

extern "C" cl_int __wrap_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                                        cl_device_id* devices, cl_uint* count) {
  clkit::detail::load_drivers();
  const std::optional<Choice> best = best_choice();
  if (!platform && best) platform = best->platform;
  const cl_int status = __real_clGetDeviceIDs(platform, type, room, devices, count);
  const bool lacks_gpu = status == CL_DEVICE_NOT_FOUND && (type & CL_DEVICE_TYPE_GPU);
  if (!lacks_gpu || !best || platform != best->platform) return status;

  clkit::notice("the program asks for a GPU, and gets " + device_text(best->device, CL_DEVICE_NAME));
  if (devices && room > 0) devices[0] = best->device;
  if (count) *count = 1;
  return CL_SUCCESS;
}

extern "C" cl_context __wrap_clCreateContextFromType(const cl_context_properties* given, cl_device_type type,
                                                     ContextCallback callback, void* data, cl_int* status) {
  std::map<cl_context_properties, cl_context_properties> settings;
  for (; given && *given; given += 2) settings[given[0]] = given[1];
  cl_context_properties& platform = settings[CL_CONTEXT_PLATFORM];
  if (const std::optional<Choice> best = best_choice(); best && !platform) {
    platform = reinterpret_cast<cl_context_properties>(best->platform);
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenCL passes the platform as an integer
  const auto platform_id = reinterpret_cast<cl_platform_id>(platform);

  cl_uint count = 0;
  const cl_int found = __wrap_clGetDeviceIDs(platform_id, type, 0, nullptr, &count);
  if (status) *status = found;
  if (found != CL_SUCCESS) return nullptr;
  std::vector<cl_device_id> devices(count);
  __wrap_clGetDeviceIDs(platform_id, type, count, devices.data(), nullptr);

  std::vector<cl_context_properties> properties;
  for (const auto& [key, value] : settings) properties.insert(properties.end(), {key, value});
  properties.push_back(0);
  return clCreateContext(properties.data(), count, devices.data(), callback, data, status);
}

// A simulator knows the text only as a whole, preamble and all, and would report places in that.
extern "C" cl_program __wrap_clCreateProgramWithSource(cl_context context, cl_uint count, const char** parts,
                                                       const size_t* lengths, cl_int* status) {
  if (!is_simulated(context) || count == 0 || !parts || std::count(parts, parts + count, nullptr) > 0)
    return __real_clCreateProgramWithSource(context, count, parts, lengths, status);
  std::string source;
  for (cl_uint i = 0; i < count; ++i)
    source.append(parts[i], lengths && lengths[i] ? lengths[i] : strlen(parts[i]));
  source = with_line_marks(source);
  const char* text = source.c_str();
  return __real_clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

extern "C" cl_int __wrap_clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                                        const char* given, BuildCallback callback, void* data) {
  std::string options = given ? given : "";
  const auto owners = query_array<cl_device_id>(clGetProgramInfo, program, CL_PROGRAM_DEVICES);
  if (clkit::contains(options, "-cl-nv-") && !owners.empty() &&
      !has_extension(owners[0], "cl_nv_compiler_options")) {
    options = without_nvidia_options(options);
  }
  // For kernels that include a file of the project. Not every driver takes a path with a space.
  const std::string folder = project_folder();
  if (!folder.empty() && folder.find_first_of(" \"") == std::string::npos) options += " -I " + folder;
  return __real_clBuildProgram(program, count, devices, options.c_str(), callback, data);
}

extern "C" cl_command_queue __wrap_clCreateCommandQueue(cl_context context, cl_device_id device,
                                                        cl_command_queue_properties properties,
                                                        cl_int* status) {
  if (&clkit_always_profile) properties |= CL_QUEUE_PROFILING_ENABLE;
  return __real_clCreateCommandQueue(context, device, properties, status);
}

// PoCL ends the program on this call. Its successor does the same job.
extern "C" cl_int __wrap_clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count,
                                                const cl_event* events) {
  return count > 0 && events ? clEnqueueBarrierWithWaitList(queue, count, events, nullptr) : CL_INVALID_VALUE;
}
