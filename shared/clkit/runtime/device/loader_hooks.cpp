// common.mk links with --wrap for each call below, so that a program on the bare API finds
// unregistered drivers too. The hooks are weak: a layer above may put its own in their place.

#include <clkit/base/host.hpp>
#include <clkit/runtime/device/drivers.hpp>
#include <clkit/runtime/opencl.hpp>

__attribute__((weak)) bool clkit::detail::may_restart(char** /*argv*/) { return true; }

// Before main, while starting again repeats nothing. glibc gives constructors the command line.
__attribute__((constructor)) static void before_main(int /*argc*/, char** argv) {
  if (clkit::detail::in_shared_object()) return;
  if (clkit::detail::may_restart(argv)) clkit::detail::restart_on_direct_driver(argv);
}

// The linker refuses a hidden hook if a shared library of the program makes the same call.
#pragma GCC visibility push(default)

#define CLKIT_HOOK(result, call, parameters, arguments)              \
  extern "C" result __real_##call parameters;                        \
  extern "C" __attribute__((weak)) result __wrap_##call parameters { \
    const auto lock = clkit::detail::load_drivers();                 \
    return __real_##call arguments;                                  \
  }

using ContextCallback = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

CLKIT_HOOK(cl_int, clGetPlatformIDs, (cl_uint room, cl_platform_id* platforms, cl_uint* count),
           (room, platforms, count))

CLKIT_HOOK(cl_int, clGetPlatformInfo,
           (cl_platform_id platform, cl_platform_info key, size_t room, void* value, size_t* size),
           (platform, key, room, value, size))

CLKIT_HOOK(cl_int, clGetDeviceIDs,
           (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
            cl_uint* count),
           (platform, type, room, devices, count))

CLKIT_HOOK(cl_context, clCreateContextFromType,
           (const cl_context_properties* properties, cl_device_type type, ContextCallback callback,
            void* data, cl_int* status),
           (properties, type, callback, data, status))

CLKIT_HOOK(void*, clGetExtensionFunctionAddress, (const char* name), (name))

#pragma GCC visibility pop
