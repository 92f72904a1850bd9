// PoCL compiles a kernel again when it meets a new size of group, or the first very wide grid. That takes a
// tenth of a second, and aborts the process if another queue runs the same kernel meanwhile.
#pragma once

#include <clkit/runtime/queue/exit.hpp>

#include <map>
#include <mutex>
#include <set>

namespace clkit::detail {

struct Grid;

inline bool compiles_at_launch(const Device& device) {
  return device.traits().cpu && device.traits().caches_programs;
}

/// The launches of one kernel on such a driver. Use it under the kernel's lock.
class LaunchHistory {
 public:
  LaunchHistory(const Device& device, const std::string& kernel);

  /// The driver chooses another group for each size of range. That is worth a compile for the kernel's
  /// first size and for one that has run long in groups of one. The others share two sizes of group.
  Grid with_group(Grid grid);

  /// Calls `launch`, and makes a launch that compiles run apart from those of other queues.
  template <class Launch>
  Event in_turn(const Queue& queue, const Grid& grid, Launch launch) {
    const std::lock_guard<std::mutex> lock(turns_.mutex);
    const bool compiles = is_new(grid);
    wait_for_turn(queue, compiles);
    Event event = launch();
    if (compiles) note_compile(queue, event);
    return event;
  }

 private:
  /// Shared by the kernels of one name, since the driver knows equal programs as one.
  struct Turns {
    std::mutex mutex;
    std::vector<std::weak_ptr<QueueState>> queues;  // that have launched it
    std::weak_ptr<EventState> compiling;            // the latest launch that compiles, until it is done
    std::weak_ptr<QueueState> compiler;             // its queue
  };

  static Turns& turns_of(const Device& device, const std::string& kernel);
  bool is_new(const Grid& grid);
  void wait_for_turn(const Queue& queue, bool compiles);
  void note_compile(const Queue& queue, const Event& launch);

  Turns& turns_;
  std::map<Range::Sizes, double> items_run_;
  std::set<std::pair<Range::Sizes, Range::Sizes>> compiled_;
};

}  // namespace clkit::detail
