#include "batch.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

namespace {

using Batches = std::deque<Batch>;  // which never moves its elements

/// Starts task(0), task(1), ... on a thread each. A future's get() passes on its thread's exception.
template <class Task>
std::vector<std::future<void>> start_threads(size_t count, Task task) {
  std::vector<std::future<void>> threads;
  for (size_t i = 0; i < count; ++i) threads.push_back(std::async(std::launch::async, task, i));
  return threads;
}

/// The host and the device take turns, and each is idle while the other works.
void one_thread(const Batches& batches, const clkit::Queue& queue) {
  for (const Batch& batch : batches) {
    batch.make_orbits();
    batch.enqueue(queue).wait();
  }
}

/// Each thread has a queue, and so waits only for its own commands. All share the kernel.
void queue_per_thread(const Batches& batches, const std::vector<clkit::Queue>& queues) {
  const auto work = [&](size_t thread) {
    for (size_t i = thread; i < batches.size(); i += queues.size()) {
      batches[i].make_orbits();
      batches[i].enqueue(queues[thread]);
      queues[thread].flush();
    }
    queues[thread].finish();
  };
  for (std::future<void>& thread : start_threads(queues.size(), work)) thread.get();
}

/// This thread enqueues everything ahead, each batch behind a user event that a worker completes when
/// the data is there. A callback announces each result.
void events_and_callbacks(const Batches& batches, const clkit::Queue& queue, size_t workers) {
  std::deque<clkit::UserEvent> made;
  std::vector<std::future<void>> solved;
  for (const Batch& batch : batches) {
    const clkit::Event downloaded = batch.enqueue(queue.after({made.emplace_back(queue.device())}));
    // The callback owns the promise, since the driver may call it after this function has failed.
    std::promise<void> promise;
    solved.push_back(promise.get_future());
    downloaded.on_done([promise = std::move(promise)]() mutable { promise.set_value(); });
  }

  const std::vector<std::future<void>> threads = start_threads(workers, [&](size_t thread) {
    for (size_t i = thread; i < batches.size(); i += workers) {
      batches[i].make_orbits();
      made[i].complete();
    }
  });
  queue.flush();
  for (std::future<void>& result : solved) result.get();
}

}  // namespace

int main(int argc, char** argv) try {
  // Options
  size_t threads = std::clamp(std::thread::hardware_concurrency(), 2u, 8u), batch_count = 16;
  clkit::Sample sample(
      argc, argv, "Feeds a device from several threads, with user events and callbacks.",
      {clkit::option("threads", threads, "how many threads make data").between(1, 256),
       clkit::option("batches", batch_count, "how many batches there are").between(1, 4096)});
  const clkit::Device& device = sample.device();
  const clkit::Queue& queue = sample.queue();
  if (device.traits().simulator) threads = 1;  // Oclgrind takes commands from one thread at a time
  const size_t lanes = device.traits().vector_bytes / sizeof(float);
  const size_t count =
      clkit::round_up(clkit::divide_up(sample.size({1001, 1 << 21, 1 << 22}), batch_count), lanes);
  sample.print(batch_count, " batches of ", count, " orbits, and ", threads, " threads.");

  // Data and kernel
  const clkit::Kernel kernel =
      clkit::Program(device, "kepler.cl", {{"CLKIT_LANES", lanes}}).kernel("solve_kepler");
  Batches batches;
  clkit::Timing host;
  while (batches.size() < batch_count) {
    host.seconds += batches.emplace_back(queue, kernel, lanes, count, sample.random().next()).solve_on_host();
  }
  std::vector<clkit::Queue> queues;
  while (queues.size() < threads) queues.emplace_back(device);

  clkit::Ladder ladder(sample);
  const auto poison = [&] {
    for (const Batch& batch : batches) batch.poison(sample);
  };
  ladder.add("one-thread", [&] { one_thread(batches, queue); }).prepare(poison);
  ladder.add("queue-per-thread", [&] { queue_per_thread(batches, queues); }).prepare(poison);
  ladder.add("events", [&] { events_and_callbacks(batches, queue, threads); }).prepare(poison);

  // Check
  ladder.check({}, [&] {
    clkit::Comparison comparison;
    for (const Batch& batch : batches) batch.check(comparison);
    return comparison;
  });

  // Timing
  const clkit::Work work = clkit::Work().items(batch_count * count, "orbits");
  sample.report("host", work, host);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
