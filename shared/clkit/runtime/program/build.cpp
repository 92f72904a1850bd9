#include <clkit/runtime/program/build.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/program/placeholder.hpp>
#include <clkit/runtime/program/program_cache.hpp>
#include <clkit/runtime/program/sm90a.hpp>

namespace clkit::detail {
namespace {

// If the driver's compiler throws, as it does without memory, its locks stay held, and unwinding would hang.
cl_int finish(const Build& build) noexcept {
  cl_device_id device = build.device.get();
  return clBuildProgram(build.handle.get(), 1, &device, build.notes.options.c_str(), nullptr, nullptr);
}

cl_int build_text(Build& build, const char* text) {
  cl_int status;
  build.handle = ProgramHandle(clCreateProgramWithSource(build.device.context(), 1, &text, nullptr, &status));
  if (status != CL_SUCCESS) throw_status(status, "load " + build.notes.name);

  status = finish(build);
  build.notes.log =
      query_text(clGetProgramBuildInfo, build.handle.get(), build.device.get(), CL_PROGRAM_BUILD_LOG);
  return status;
}

}  // namespace

Build::Build(const Device& owner, const std::string& name, const std::string& options) : device(owner) {
  notes.name = name;
  notes.device = identity_of(device);
  notes.options = options;
}

cl_int Build::compile(const std::string& text) {
  cl_int status = build_text(*this, text.c_str());
  if (status != CL_SUCCESS && needs_placeholders(notes.log))
    status = build_text(*this, with_placeholders(text).c_str());
  if (status == CL_SUCCESS && needs_sm90a(device, text) && needs_sm90a(device, binary()))
    handle = rebuild_for_sm90a(device, binary(), notes.options, notes.log);
  return status;
}

cl_int Build::restore(const std::string& binary) {
  cl_device_id id = device.get();
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  cl_int status;
  handle =
      ProgramHandle(clCreateProgramWithBinary(device.context(), 1, &id, &size, &bytes, nullptr, &status));
  return status == CL_SUCCESS ? finish(*this) : status;
}

bool Build::load_from_cache(const std::string& text) {
  notes.key = cache_key(notes, text);
  const auto cached = uses_program_cache(device) ? find_in_cache(notes.key) : std::nullopt;
  if (!cached || restore(cached->binary) != CL_SUCCESS) return false;
  notes = cached->notes;
  return true;
}

void Build::store_in_cache() const {
  try {
    if (uses_program_cache(device)) detail::store_in_cache(snapshot());
  } catch (const Error&) {
    return;  // a driver need not give binaries
  }
}

cl_int Build::compile_quietly(const std::string& text) {
  notes.options += " -w";
  if (load_from_cache(text)) return CL_SUCCESS;
  const cl_int status = compile(text);
  if (status == CL_SUCCESS) store_in_cache();
  return status;
}

std::vector<std::string> Build::kernel_names() const {
  // Asked for the names of no kernels, NVIDIA's driver overruns its heap.
  if (query_value<size_t>(clGetProgramInfo, handle.get(), CL_PROGRAM_NUM_KERNELS) == 0) return {};
  return split(query_text(clGetProgramInfo, handle.get(), CL_PROGRAM_KERNEL_NAMES), ";");
}

KernelHandle Build::kernel(const std::string& name, cl_int* status) const {
  return KernelHandle(clCreateKernel(handle.get(), name.c_str(), status));
}

// In an adopted context, a program may have a place for each of several devices. Only ours is built.
std::string Build::binary() const {
  const std::vector<size_t> sizes =
      query_list<size_t>(clGetProgramInfo, handle.get(), CL_PROGRAM_BINARY_SIZES);
  std::vector<std::string> binaries(sizes.size());
  std::vector<char*> destinations(sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i) destinations[i] = binaries[i].assign(sizes[i], '\0').data();
  check(clGetProgramInfo(handle.get(), CL_PROGRAM_BINARIES, destinations.size() * sizeof(char*),
                         destinations.data(), nullptr),
        "fetch a program's binary");
  for (const std::string& bytes : binaries) {
    if (!bytes.empty()) return bytes;
  }
  return "";
}

// The kernels are made first, since some drivers finish compiling only then.
SavedProgram Build::snapshot() const {
  std::vector<KernelHandle> kernels;
  for (const std::string& name : kernel_names()) kernels.push_back(kernel(name));
  return {notes, binary()};
}

}  // namespace clkit::detail
