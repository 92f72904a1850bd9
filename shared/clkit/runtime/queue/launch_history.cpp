#include <clkit/runtime/queue/launch_history.hpp>

#include <clkit/runtime/program/kernel_state.hpp>
#include <clkit/runtime/queue/queue_state.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr size_t shared_group = 64, wide_grid = 65535, most_sizes = 1024;
constexpr double items_worth_a_compile = 1 << 23;  // in groups of one

}  // namespace

LaunchHistory::LaunchHistory(const Device& device, const std::string& kernel)
    : turns_(turns_of(device, kernel)) {}

LaunchHistory::Turns& LaunchHistory::turns_of(const Device& device, const std::string& kernel) {
  static std::mutex mutex;
  static auto& all = *new std::map<std::pair<cl_device_id, std::string>, Turns>;
  const std::lock_guard<std::mutex> lock(mutex);
  return all[{device.get(), kernel}];
}

Grid LaunchHistory::with_group(Grid grid) {
  if (grid.group[0] != 0) return grid;
  const bool is_first = items_run_.empty();
  if (items_run_.size() == most_sizes) items_run_.clear();
  double& items = items_run_.try_emplace(grid.items, is_first ? items_worth_a_compile : 0).first->second;
  const bool divides = grid.items[0] % shared_group == 0;
  if (!divides) items += 1.0 * grid.items[0] * grid.items[1] * grid.items[2];
  if (items < items_worth_a_compile) grid.group = {divides ? shared_group : 1, 1, 1};
  return grid;
}

bool LaunchHistory::is_new(const Grid& grid) {
  const size_t widest = *std::max_element(grid.items.begin(), grid.items.end());
  return compiled_.insert({grid.group, grid.group[0] == 0 ? grid.items : Range::Sizes{widest >= wide_grid}})
      .second;
}

void LaunchHistory::wait_for_turn(const Queue& queue, bool compiles) {
  auto& queues = turns_.queues;
  queues.erase(std::remove_if(queues.begin(), queues.end(), [](auto& each) { return each.expired(); }),
               queues.end());
  const std::weak_ptr<QueueState> own = queue.state().weak_from_this();
  const auto is_own = [&](const auto& each) { return !each.owner_before(own) && !own.owner_before(each); };
  if (std::none_of(queues.begin(), queues.end(), is_own)) queues.push_back(own);
  if (queues.size() == 1) return;

  // Never behind a command that a user event may hold back: the program could then deadlock. Where there is
  // no telling, or the other queue is in another context, the host waits a while.
  const auto wait_for = [&](const Event& event) {
    const EventState& other = *event.state();
    if (other.holds().any_open(other.device())) return true;
    if (other.holds().is_unknown() || other.device() != queue.device()) return ends_soon(event);
    queue.after({event});
    return true;
  };
  const Event compiling(turns_.compiling.lock());
  if (compiling.done() || (!is_own(turns_.compiler) && !wait_for(compiling))) turns_.compiling = {};
  for (const auto& each : queues) {
    if (const auto other = compiles && !is_own(each) ? each.lock() : nullptr) wait_for(other->marker());
  }
}

void LaunchHistory::note_compile(const Queue& queue, const Event& launch) {
  turns_.compiler = queue.state().weak_from_this();
  turns_.compiling = launch.state()->weak_from_this();
  wait_at_thread_end(launch);
  const std::lock_guard<std::mutex> lock(queue.state().order_mutex);
  queue.state().compiling[&turns_] = launch;
}

}  // namespace clkit::detail
