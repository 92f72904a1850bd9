#pragma once

#include <clkit/runtime/event.hpp>
#include <clkit/runtime/trace/trace_file.hpp>

#include <deque>

namespace clkit::detail {

/// One queue's track of a trace. It holds commands until the device has timed them, and puts those
/// times on the host's clock.
class Timeline {
 public:
  Timeline(std::shared_ptr<TraceFile> file, const Device& device);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline() { write_all(); }

  /// For a command that the driver has just taken. `called` is now() from before that.
  void add(Activity activity, const Event& event, double called);
  void write_all() noexcept;

 private:
  struct Entry {
    Activity activity;
    Event event;
    double called, returned;
  };

  void write_finished(size_t most_left) noexcept;
  void write(const Entry& entry);

  std::shared_ptr<TraceFile> file_;
  Device device_;
  int track_;

  std::mutex mutex_;
  std::deque<Entry> waiting_;
  size_t added_ = 0;
  std::optional<cl_ulong> device_origin_;
  double host_origin_ = 0;  // the host's time when the device's clock read device_origin_
  double latest_end_ = 0;
};

/// A track for a new queue, or null if no trace is being written.
std::shared_ptr<Timeline> open_timeline(const Device& device);

/// While one lives, the queues that its thread makes and the programs that it builds are left out of the
/// trace.
struct Untraced {
  Untraced() { ++count; }
  Untraced(const Untraced&) = delete;
  Untraced& operator=(const Untraced&) = delete;
  ~Untraced() { --count; }

  static inline thread_local int count = 0;
};

/// Work on the host, such as a build. It is on the calling thread's track from now until this ends.
class HostActivity {
 public:
  explicit HostActivity(Activity what);
  HostActivity(const HostActivity&) = delete;
  HostActivity& operator=(const HostActivity&) = delete;
  ~HostActivity();

  Activity activity;

 private:
  std::shared_ptr<TraceFile> file_;
  double start_;
};

}  // namespace clkit::detail
