#pragma once

#include <clkit/runtime/device.hpp>

#include <memory>

namespace clkit::detail {

/// The UserEvents that may hold back a command. While one of them is open, the library must not wait
/// for that command on its own account: the waiting thread may be the one that would complete it.
class Holds {
 public:
  Holds() = default;
  /// One UserEvent, which is open for as long as `open` lives.
  explicit Holds(const std::shared_ptr<EventHandle>& open) : events_{open} {}
  /// For work that went through the bare API, which any UserEvent may hold back.
  static Holds unknown();

  void add(const Holds& others);
  bool any_open(const Device& device) const;
  bool is_unknown() const { return unknown_; }
  /// Not even a user event of the bare API can hold the command back.
  bool certainly_none(const Device& device) const { return !unknown_ && !any_open(device); }

 private:
  std::vector<std::weak_ptr<EventHandle>> events_;
  bool unknown_ = false;
};

/// Whether no UserEvent of the device is open.
bool safe_to_wait(const Device& device);

}  // namespace clkit::detail
