#include <clkit/runtime/trace/timeline.hpp>

#include <clkit/base/progress.hpp>
#include <clkit/runtime/queue/event_state.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr size_t batch = 64;           // commands between two looks at what has finished
constexpr size_t most_waiting = 4096;  // a host that is this far ahead waits, which bounds the memory

}  // namespace

Timeline::Timeline(std::shared_ptr<TraceFile> file, const Device& device)
    : file_(std::move(file)), device_(device), track_(file_->add_track("queue", " on " + device.name())) {}

void Timeline::add(Activity activity, const Event& event, double called) {
  const double returned = now();
  const std::lock_guard<std::mutex> lock(mutex_);
  waiting_.push_back({std::move(activity), event, called, returned});
  if (++added_ % batch == 0) write_finished(most_waiting);
}

void Timeline::write_all() noexcept {
  const std::lock_guard<std::mutex> lock(mutex_);
  write_finished(0);
}

void Timeline::write_finished(size_t most_left) noexcept {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    try {
      const Entry& oldest = waiting_.front();
      if (!oldest.event.done()) {
        if (waiting_.size() <= most_left || !safe_to_wait(device_)) return;
        oldest.event.wait();
      }
      write(oldest);
    } catch (const Error&) {
      continue;  // a command that failed has no times, and its queue reports the failure
    }
  }
}

void Timeline::write(const Entry& entry) {
  const auto stamp = [&](cl_profiling_info key) {
    const auto nanoseconds = query_value<cl_ulong>(clGetEventProfilingInfo, entry.event.get(), key);
    if (!device_origin_) device_origin_ = nanoseconds;
    return static_cast<int64_t>(nanoseconds - *device_origin_) * 1e-9;
  };

  // The device stamps a command as queued during the host's call. Each command so narrows the
  // difference between the two clocks, and follows their drift.
  const double queued = stamp(CL_PROFILING_COMMAND_QUEUED);
  host_origin_ = std::clamp(host_origin_, entry.called - queued, entry.returned - queued);

  // Viewers drop bars that overlap on one track.
  const double started = stamp(CL_PROFILING_COMMAND_START);
  const double start = std::max(host_origin_ + started, latest_end_);
  latest_end_ = start + std::max(stamp(CL_PROFILING_COMMAND_END) - started, 0.0);
  file_->add(track_, entry.activity, start, latest_end_);
}

}  // namespace clkit::detail
