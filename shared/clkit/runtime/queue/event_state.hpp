#pragma once

#include <clkit/runtime/event.hpp>
#include <clkit/runtime/queue/holds.hpp>

#include <mutex>

namespace clkit::detail {

/// What the copies of an Event share. Asking a driver for a cl_event can make a launch a third
/// dearer, and most are thrown away unused. So a command may go without, and get a marker in its
/// place when its Event is first used, or is still alive when the queue takes its next command.
class EventState : public std::enable_shared_from_this<EventState> {
 public:
  EventState(const Device& owner, Holds holds, EventHandle handle)
      : device_(owner), holds_(std::move(holds)), handle_(std::move(handle)) {}
  /// For the latest command of `queue`, whose owner calls settle() before it adds another.
  EventState(const Device& owner, Holds holds, cl_command_queue queue)
      : device_(owner), holds_(std::move(holds)), unmarked_(queue) {}

  void settle() noexcept;
  cl_event handle();
  const Device& device() const { return device_; }
  const Holds& holds() const { return holds_; }

 private:
  Device device_;
  Holds holds_;
  std::mutex mutex_;
  cl_command_queue unmarked_ = nullptr;
  cl_int marker_status_ = CL_SUCCESS;
  EventHandle handle_;
};

/// Waits for a command that a user event of the bare API may hold back: for two seconds at most.
bool ends_soon(const Event& event) noexcept;

}  // namespace clkit::detail
