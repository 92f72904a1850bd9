#include <clkit/runtime/queue/holds.hpp>

#include <clkit/runtime/device/device_state.hpp>

#include <algorithm>

namespace clkit::detail {

Holds Holds::unknown() {
  Holds holds;
  holds.unknown_ = true;
  return holds;
}

void Holds::add(const Holds& others) {
  std::vector<std::weak_ptr<EventHandle>> open;
  for (const auto* events : {&std::as_const(events_), &others.events_}) {
    for (const auto& event : *events) {
      const auto same = [&](const auto& kept) {
        return !kept.owner_before(event) && !event.owner_before(kept);
      };
      if (!event.expired() && std::none_of(open.begin(), open.end(), same)) open.push_back(event);
    }
  }
  events_ = std::move(open);
  unknown_ |= others.unknown_;
}

bool Holds::any_open(const Device& device) const {
  if (unknown_) return !safe_to_wait(device);
  return std::any_of(events_.begin(), events_.end(), [](const auto& event) { return !event.expired(); });
}

bool safe_to_wait(const Device& device) { return device.state().open_user_events == 0; }

}  // namespace clkit::detail
