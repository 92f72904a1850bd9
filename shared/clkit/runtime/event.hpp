#pragma once

#include <clkit/runtime/device.hpp>

#include <memory>
#include <optional>

namespace clkit {
namespace detail {
class EventState;
}

/// The completion of a command. An empty one, as from an empty launch, is complete from the start.
/// An Event that is thrown away costs nothing.
class Event {
 public:
  Event() = default;
  /// Takes over the caller's reference.
  Event(const Device& device, cl_event adopted);
  /// Someone else's event in the device's context, which is retained.
  static Event adopt(const Device& device, cl_event event);
  explicit Event(std::shared_ptr<detail::EventState> state) : state_(std::move(state)) {}

  void wait() const;
  bool done() const;

  /// How long the device worked on the command. Waits for it, and needs a queue with Profiling::on.
  double seconds() const;

  /// Calls `callback` when the command has ended: now if it has, or else from a thread of the driver.
  /// The callback must be quick, must not throw, and must not wait for a queue.
  template <class Callback>
  void on_done(Callback callback) const {
    flush();
    if (done()) return void(callback());
    set_callback(new Callback(std::move(callback)), [](cl_event, cl_int, void* data) {
      auto* stored = static_cast<Callback*>(data);
      (*stored)();
      delete stored;
    });
  }

  /// The raw handle, null for an empty Event. Without Profiling::on it may be that of a marker just
  /// behind the command.
  cl_event get() const;
  std::optional<Device> device() const;

  /// Sends the command on its way, if the driver is still holding it back.
  void flush() const;

  /// Null for an empty Event.
  detail::EventState* state() const { return state_.get(); }

 private:
  void set_callback(void* data, void(CL_CALLBACK* function)(cl_event, cl_int, void*)) const;

  std::shared_ptr<detail::EventState> state_;
};

/// An event that the host completes, to hold back commands with Queue::after().
class UserEvent : public Event {
 public:
  explicit UserEvent(const Device& device);
  UserEvent(const UserEvent&) = delete;
  UserEvent& operator=(const UserEvent&) = delete;
  /// Completes it, so that no queue waits for ever.
  ~UserEvent() { complete(); }

  void complete() noexcept;

 private:
  UserEvent(const Device& device, std::shared_ptr<detail::EventHandle> open);

  Device device_;
  std::shared_ptr<detail::EventHandle> open_;  // null once it is complete
};

}  // namespace clkit
