#include <clkit/runtime/queue/exit.hpp>

#include <clkit/runtime/queue/queue_state.hpp>

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

namespace clkit::detail {
namespace {

struct Queues {
  std::mutex mutex;
  std::map<cl_command_queue, std::weak_ptr<QueueState>> all;
};

Queues& queues() {
  static Queues& instance = *new Queues;
  return instance;
}

bool on_main_thread() { return syscall(SYS_gettid) == getpid(); }

void drain_all() {
  if (forked()) return;
  std::unique_lock<std::mutex> lock(queues().mutex);
  const auto all = queues().all;
  lock.unlock();
  for (const auto& [handle, state] : all) {
    const auto queue = state.lock();
    if (!queue) continue;
    // Oclgrind runs kernels in the thread that waits, with thread-local objects that this one has lost.
    if (queue->device.traits().simulator) {
      std::thread(&QueueState::drain, queue).join();
    } else {
      queue->drain();
    }
  }
}

__attribute__((constructor)) void watch_main_thread() {
  struct Watch {
    ~Watch() { drain_all(); }
  };
  if (!on_main_thread()) return;
  [[maybe_unused]] thread_local const Watch watch;
}

}  // namespace

void drain_at_exit(const std::shared_ptr<QueueState>& queue) {
  [[maybe_unused]] static const int for_other_threads = std::atexit(drain_all);
  const std::lock_guard<std::mutex> lock(queues().mutex);
  auto& all = queues().all;
  for (auto each = all.begin(); each != all.end();)
    each = each->second.expired() ? all.erase(each) : std::next(each);
  all[queue->handle.get()] = queue;
}

std::shared_ptr<QueueState> find_queue(cl_command_queue handle) {
  const std::lock_guard<std::mutex> lock(queues().mutex);
  const auto found = queues().all.find(handle);
  return found == queues().all.end() ? nullptr : found->second.lock();
}

void wait_at_thread_end(const Event& launch) {
  struct Latest {
    ~Latest() {
      if (forked() || !event.state()->holds().certainly_none(*event.device())) return;
      try {
        event.wait();
      } catch (const Error&) {
        return;  // its queue reports the failure
      }
    }
    Event event;
  };
  if (on_main_thread() || launch.state()->holds().is_unknown()) return;
  thread_local Latest latest;
  latest.event = launch;
}

}  // namespace clkit::detail
