#pragma once

#include <clkit/runtime/device.hpp>

#include <atomic>
#include <mutex>

namespace clkit::detail {

/// What all handles to one device share. It is never destroyed, so that objects with static
/// lifetime can use it to the end.
struct DeviceState {
  cl_device_id id = nullptr;
  DeviceInfo info;
  Traits traits;

  std::mutex context_mutex;
  cl_context context = nullptr;

  std::atomic<int> open_user_events{0};
};

Traits decide_traits(const Device& device);

/// What to tell the owner of a device whose driver is older than OpenCL 1.2.
std::string needs_newer_driver(const Device& device);

/// Throws unless `owner`, the device of `what`, is `user`.
void require_same_device(const Device& user, const Device& owner, const char* what);

}  // namespace clkit::detail
