#pragma once

#include <clkit/runtime/opencl_version.h>

#include <CL/cl.h>

#include <clkit/base/error.hpp>

#include <string>
#include <utility>
#include <vector>

// The calls that are new in OpenCL 1.2. Weak, so that a program still links and starts where a 1.1
// driver has taken the loader's place, and can say which driver it needs.
#pragma weak clCompileProgram
#pragma weak clCreateImage
#pragma weak clCreateSubDevices
#pragma weak clEnqueueBarrierWithWaitList
#pragma weak clEnqueueFillBuffer
#pragma weak clEnqueueFillImage
#pragma weak clEnqueueMarkerWithWaitList
#pragma weak clEnqueueMigrateMemObjects
#pragma weak clGetExtensionFunctionAddressForPlatform
#pragma weak clGetKernelArgInfo
#pragma weak clLinkProgram
#pragma weak clReleaseDevice
#pragma weak clRetainDevice

namespace clkit {

/// "CL_OUT_OF_RESOURCES" for -5.
const char* status_name(cl_int status);

/// Throws an Error: "cannot <action>: CL_NAME (code). <advice>".
[[noreturn]] void throw_status(cl_int status, const std::string& action);

/// For your own calls to the bare API: check(clFlush(queue.get()), "flush the queue").
inline void check(cl_int status, const char* action) {
  if (status != CL_SUCCESS) throw_status(status, action);
}

namespace detail {

/// Whether this process was forked after its parent's first OpenCL call. It must then leave the driver alone.
bool forked() noexcept;

/// Throws the Error for a handle that was moved from, or else for a forked process. `kind` is "Queue".
[[noreturn]] void throw_unusable(const char* kind);

/// What a handle points to, if it may be used.
template <class State>
State& usable(State* state, const char* kind) {
  if (!state || forked()) throw_unusable(kind);
  return *state;
}

/// Owns one reference to an OpenCL object.
template <class T, cl_int(CL_API_CALL* retain)(T), cl_int(CL_API_CALL* release)(T)>
class Handle {
 public:
  Handle() = default;
  explicit Handle(T adopted) : object_(adopted) {}
  Handle(const Handle& other) : object_(other.object_) {
    if (object_ && !forked()) retain(object_);
  }
  Handle(Handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Handle() {
    if (object_ && !forked()) release(object_);
  }

  /// Adds a reference, where the constructor takes over the caller's.
  static Handle retained(T object) {
    if (forked()) throw_unusable("handle");
    check(retain(object), "adopt a handle");
    return Handle(object);
  }

  T get() const { return object_; }

 private:
  T object_ = nullptr;
};

using ContextHandle = Handle<cl_context, clRetainContext, clReleaseContext>;
using EventHandle = Handle<cl_event, clRetainEvent, clReleaseEvent>;
using KernelHandle = Handle<cl_kernel, clRetainKernel, clReleaseKernel>;
using MemoryHandle = Handle<cl_mem, clRetainMemObject, clReleaseMemObject>;
using ProgramHandle = Handle<cl_program, clRetainProgram, clReleaseProgram>;
using QueueHandle = Handle<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue>;
using SamplerHandle = Handle<cl_sampler, clRetainSampler, clReleaseSampler>;

/// Calls one of the clGet...Info functions for a value of fixed size.
template <class T, class Function, class... Keys>
T query_value(Function get_info, Keys... keys) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T is a pointer when the answer is a handle
  check(get_info(keys..., sizeof(T), &value, nullptr), "query the driver");
  return value;
}

/// Calls one of the clGet...Info functions for an array.
template <class T, class Function, class... Keys>
std::vector<T> query_list(Function get_info, Keys... keys) {
  size_t size = 0;
  check(get_info(keys..., 0, nullptr, &size), "query the driver");
  std::vector<T> list(size / sizeof(T));  // NOLINT(bugprone-sizeof-expression): as above
  if (size > 0) check(get_info(keys..., size, list.data(), nullptr), "query the driver");
  return list;
}

/// Calls one of the clGet...Info functions for a string.
template <class Function, class... Keys>
std::string query_text(Function get_info, Keys... keys) {
  const std::vector<char> letters = query_list<char>(get_info, keys...);
  const std::string text(letters.begin(), letters.end());
  return text.substr(0, text.find('\0'));
}

}  // namespace detail
}  // namespace clkit
