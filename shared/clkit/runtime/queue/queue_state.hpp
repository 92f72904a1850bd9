#pragma once

#include <clkit/base/progress.hpp>
#include <clkit/runtime/debug/checked_launch.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/queue.hpp>
#include <clkit/runtime/queue/event_state.hpp>
#include <clkit/runtime/queue/pinned_ring.hpp>
#include <clkit/runtime/queue/replay.hpp>
#include <clkit/runtime/trace/timeline.hpp>

#include <map>
#include <mutex>

namespace clkit::detail {

struct QueueState : std::enable_shared_from_this<QueueState> {
  QueueState(const Device& owner, Profiling profiling);
  QueueState(const Device& owner, QueueHandle theirs);
  ~QueueState();

  /// Gives the latest command's Event its marker, if it needs one. Add the next command under the lock.
  std::unique_lock<std::mutex> settle();
  /// An event that is done when all earlier commands are.
  Event marker();
  /// Keeps the commands of an out-of-order queue apart.
  void separate_commands() const;
  /// Whether a user event may hold back its next command, so that the library must not wait for that. It may
  /// wait a while to find out.
  bool is_held();
  /// Waits for every command that no UserEvent holds back.
  void drain() noexcept;
  /// For commands that were taken from `unfinished` before a wait.
  void note_finished(uint64_t commands) const { device.state().pool.note_finished(commands); }

  Device device;
  std::shared_ptr<Timeline> timeline;  // null unless a trace is being written
  bool adopted = false, out_of_order = false;
  // Whether each command gets its own event. In an adopted queue, a later marker could land behind its
  // owner's commands.
  bool makes_events;
  QueueHandle handle;

  std::atomic<uint64_t> unfinished{0};  // commands that no one has waited for, as the MemoryPool counts them

  std::mutex order_mutex;
  std::weak_ptr<EventState> latest;
  Holds holds;
  EventHandle before_holds;                // done when the commands before the held ones are
  Event stuck;                             // a marker that is_held() has waited for in vain
  std::map<const void*, Event> compiling;  // for LaunchHistory, which must keep no queue alive
  std::vector<Suspect> unchecked;          // the debug build's launches that it could not wait for

  std::mutex slices_mutex;  // keeps a launch and the copies of its slices together

  std::once_flag ring_made;
  std::unique_ptr<PinnedRing> ring;  // null until a large array is transferred

  // The algorithms' memory, which Workspace hands out.
  std::recursive_mutex scratch_mutex;
  std::vector<Buffer<uint8_t>> scratch;
  size_t scratch_in_use = 0;
  std::map<std::string, Buffer<uint8_t>> kept;
  std::shared_ptr<struct KnownCalls> calls;  // for repeatable()
};

struct Command {
  Category category;
  const char* name;
  uint64_t bytes = 0;
  bool may_block = false;
  bool ends_first = false;  // before the call returns
};

/// Every command goes to the driver through here. `call(queue, event)` enqueues it, and `action()`
/// says what it was, for an error or a trace.
template <class Call, class Action>
Event enqueue(const Queue& queue, const Command& command, Call call, Action action) {
  QueueState& state = queue.state();
  note_command();
  std::unique_lock<std::mutex> lock = state.settle();
  Holds holds = state.holds;
  if (command.may_block) lock.unlock();

  const double called = state.timeline ? now() : 0;
  cl_event handle = nullptr;
  if (state.out_of_order) state.separate_commands();
  const uint64_t earlier = command.ends_first ? state.unfinished.exchange(0) : 0;
  // NVIDIA's driver finds room for a buffer at its first use.
  while (const cl_int status =
             call(state.handle.get(), state.makes_events || command.may_block ? &handle : nullptr)) {
    if (makes_room(state.device, status)) continue;
    state.unfinished += earlier;
    throw_status(status, action());
  }
  if (command.ends_first) {
    state.note_finished(earlier);
  } else {
    state.device.state().pool.note_started();
    ++state.unfinished;
  }
  if (!handle) {
    auto pending = std::make_shared<EventState>(state.device, std::move(holds), state.handle.get());
    state.latest = pending;
    return Event(std::move(pending));
  }

  if (lock) lock.unlock();
  Event event(std::make_shared<EventState>(state.device, std::move(holds), EventHandle(handle)));
  if (state.out_of_order) state.separate_commands();
  if (state.timeline)
    state.timeline->add({command.category, command.name, action(), command.bytes}, event, called);
  return event;
}

/// Binds the arguments and enqueues the kernel, with none of the debug build's checks.
Event start_kernel(const Queue& queue, const Kernel& kernel, const Grid& grid,
                   Span<const Argument> arguments);

}  // namespace clkit::detail
