#pragma once

#include <clkit/runtime/memory/pool.hpp>

#include <atomic>
#include <mutex>

namespace clkit::detail {

/// What all handles to one device in one context share. That of clkit's own context is never destroyed, so
/// that objects with static lifetime can use it to the end.
struct DeviceState {
  cl_device_id id = nullptr;
  DeviceInfo info;
  Traits traits;

  std::mutex context_mutex;
  ContextHandle context;
  bool adopted = false;
  Handle<cl_device_id, clRetainDevice, clReleaseDevice> adopted_id;  // which may be a sub-device
  QueueHandle inspection_queue;                                      // the debug build's

  MemoryPool pool;
  std::atomic<int> queues{0};
  std::atomic<int> open_user_events{0};
};

Traits decide_traits(const Device& device);

/// What to tell the owner of a device whose driver is older than OpenCL 1.2.
std::string needs_newer_driver(const Device& device);

/// Throws unless `context`, to which `what` belongs, is the device's.
void require_context(const Device& device, cl_context context, const char* what);

/// Throws if the handle that `what` should adopt is null.
void require_handle(const void* handle, const char* what);

/// Throws unless `owner`, the device of `what`, is `user`.
void require_same_device(const Device& user, const Device& owner, const char* what);

}  // namespace clkit::detail
