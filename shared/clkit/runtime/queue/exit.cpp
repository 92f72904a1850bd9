// A driver's threads crash if they still work while the process destroys the driver's static objects. So
// the end of the process first waits for every queue, be it global or never freed.

#include <clkit/runtime/queue/queue_state.hpp>

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace clkit::detail {
namespace {

struct Queues {
  std::mutex mutex;
  std::vector<std::weak_ptr<QueueState>> all;
};

Queues& queues() {
  static Queues& instance = *new Queues;
  return instance;
}

void drain_all() {
  if (forked()) return;
  std::unique_lock<std::mutex> lock(queues().mutex);
  const std::vector<std::weak_ptr<QueueState>> all = queues().all;
  lock.unlock();
  for (const auto& each : all) {
    if (const auto queue = each.lock()) queue->drain();
  }
}

// atexit() alone is too late: PoCL's compiler goes on making static objects, and the newest are destroyed
// first. Only the thread-local objects of the thread that exits come before them all.
__attribute__((constructor)) void watch_main_thread() {
  struct Watch {
    ~Watch() { drain_all(); }
  };
  if (syscall(SYS_gettid) != getpid()) return;
  [[maybe_unused]] thread_local const Watch watch;
}

}  // namespace

void drain_at_exit(const std::shared_ptr<QueueState>& queue) {
  [[maybe_unused]] static const int for_other_threads = std::atexit(drain_all);
  const std::lock_guard<std::mutex> lock(queues().mutex);
  auto& all = queues().all;
  all.erase(std::remove_if(all.begin(), all.end(), [](auto& each) { return each.expired(); }), all.end());
  all.push_back(queue);
}

}  // namespace clkit::detail
