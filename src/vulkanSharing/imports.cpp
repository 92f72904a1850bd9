#include "imports.hpp"

#include <dlfcn.h>

namespace {

// Many distributions' headers are older than these extensions, so their few numbers and types stand here.
constexpr cl_device_info device_uuid = 0x106A;
constexpr cl_ulong memory_opaque_fd = 0x2060, semaphore_opaque_fd = 0x2055;
constexpr cl_ulong semaphore_type = 0x203D, binary_semaphore = 1;

using CreateBuffer = cl_mem(CL_API_CALL*)(cl_context, const cl_ulong* properties, cl_mem_flags, size_t, void*,
                                          cl_int*);
using HandOver = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                      cl_event*);
using CreateSemaphore = void*(CL_API_CALL*)(cl_context, const cl_ulong* properties, cl_int*);
using UseSemaphores = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, void* const*, const cl_ulong* payloads,
                                           cl_uint, const cl_event*, cl_event*);

/// The loader does not export an extension's functions. The platform gives their addresses.
template <class Function>
Function extension_function(const clkit::Queue& queue, const char* name) {
  void* address = clGetExtensionFunctionAddressForPlatform(
      queue.device().query<cl_platform_id>(CL_DEVICE_PLATFORM), name);
  if (!address) throw clkit::Unsupported(clkit::concat("the driver has no ", name));
  return reinterpret_cast<Function>(address);
}

}  // namespace

void require_sharing(const clkit::Device& device) {
  for (const char* extension :
       {"cl_khr_external_memory", "cl_khr_external_memory_opaque_fd", "cl_khr_external_semaphore",
        "cl_khr_external_semaphore_opaque_fd", "cl_khr_device_uuid"}) {
    if (!device.has_extension(extension))
      throw clkit::Unsupported(
          clkit::concat("sharing with Vulkan needs ", extension, ", which ", device.name(), " lacks"));
  }
}

Uuid uuid_of(const clkit::Device& device) { return device.query<Uuid>(device_uuid); }

// An import takes its file descriptor over, so nothing here closes one.
ImportedBuffer::ImportedBuffer(const clkit::Queue& queue, ExportedMemory memory) : queue_(queue) {
  const auto create = reinterpret_cast<CreateBuffer>(dlsym(RTLD_DEFAULT, "clCreateBufferWithProperties"));
  if (!create) throw clkit::Unsupported("sharing with Vulkan needs a loader for OpenCL 3.0");
  const cl_ulong properties[] = {memory_opaque_fd, static_cast<cl_ulong>(memory.file), 0};
  cl_int status;
  cl_mem handle =
      create(queue.device().context(), properties, CL_MEM_READ_WRITE, memory.bytes, nullptr, &status);
  clkit::check(status, "import Vulkan's memory");
  words = clkit::Buffer<uint32_t>::adopt(queue.device(), handle);
  clReleaseMemObject(handle);
}

void ImportedBuffer::hand_over(const char* command) const {
  cl_mem handle = words.get();
  clkit::check(extension_function<HandOver>(queue_, command)(queue_.get(), 1, &handle, 0, nullptr, nullptr),
               "pass the shared memory on");
}

ImportedSemaphore::ImportedSemaphore(const clkit::Queue& queue, int file)
    : queue_(queue), release_(extension_function<decltype(release_)>(queue, "clReleaseSemaphoreKHR")) {
  const auto create = extension_function<CreateSemaphore>(queue, "clCreateSemaphoreWithPropertiesKHR");
  const cl_ulong properties[] = {semaphore_type, binary_semaphore, semaphore_opaque_fd,
                                 static_cast<cl_ulong>(file), 0};
  cl_int status;
  handle_ = create(queue.device().context(), properties, &status);
  clkit::check(status, "import Vulkan's semaphore");
}

ImportedSemaphore::~ImportedSemaphore() { release_(handle_); }

void ImportedSemaphore::signal() const {
  enqueue("clEnqueueSignalSemaphoresKHR");
  queue_.flush();
}

void ImportedSemaphore::enqueue(const char* command) const {
  clkit::check(extension_function<UseSemaphores>(queue_, command)(queue_.get(), 1, &handle_, nullptr, 0,
                                                                  nullptr, nullptr),
               "use Vulkan's semaphore");
}
