// Keeps launches shorter than a driver's watchdog allows.
#pragma once

#include <clkit/runtime/queue.hpp>

#include <algorithm>

namespace clkit::detail {

/// How many jobs of this many multiply-adds one launch may do: at least 1.
inline size_t jobs_in_a_launch(const Device& device, uint64_t work_each) {
  return std::clamp<uint64_t>(device.traits().longest_launch / std::max<uint64_t>(work_each, 1), 1, SIZE_MAX);
}

/// Calls `launch(first, count)` for each part of the jobs.
template <class Launch>
Event in_parts(const Queue& queue, size_t jobs, size_t at_once, const Launch& launch) {
  Event last;
  for (size_t first = 0, count; first < jobs; first += count) {
    // Or a driver may send the parts as one job.
    if (first > 0 && queue.device().traits().longest_launch < UINT64_MAX) queue.flush();
    count = std::min(at_once, jobs - first);
    last = launch(first, count);
  }
  return last;
}

}  // namespace clkit::detail
