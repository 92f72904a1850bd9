// The process's one trace: when it starts and stops, and who writes to it.

#include <clkit/runtime/trace.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/progress.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/trace/timeline.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace clkit {
namespace {

struct Tracing {
  std::mutex mutex;
  std::string asked = environment("CLKIT_TRACE");
  bool ever_started = false;
  std::shared_ptr<detail::TraceFile> file;
  std::vector<std::weak_ptr<detail::Timeline>> timelines;

  void start(const std::string& name) {
    file = std::make_shared<detail::TraceFile>(detail::trace_path(name));
    if (!std::exchange(ever_started, true)) std::atexit(stop_trace);
  }

  std::shared_ptr<detail::TraceFile> current_file() {
    if (!ever_started && !asked.empty()) start(asked);
    return detail::Untraced::count > 0 ? nullptr : file;
  }
};

// Never destroyed, so that queues with static lifetime can use it to the end.
Tracing& tracing() {
  static Tracing& instance = *new Tracing;
  return instance;
}

}  // namespace

void start_trace(const std::string& path) {
  stop_trace();
  const std::lock_guard<std::mutex> lock(tracing().mutex);
  tracing().start(path);
}

void stop_trace() { detail::finish_trace(); }

std::string detail::trace_path(std::string name) {
  if (const size_t at = name.find("%p"); at != std::string::npos) name.replace(at, 2, to_text(getpid()));
  return name;
}

bool detail::finish_trace() {
  if (forked()) return true;  // the trace is the parent's
  const std::lock_guard<std::mutex> lock(tracing().mutex);
  if (!tracing().file) return true;
  for (const auto& each : std::exchange(tracing().timelines, {})) {
    if (const auto timeline = each.lock()) timeline->write_all();
  }
  std::fflush(stdout);
  const std::shared_ptr<TraceFile> file = std::exchange(tracing().file, nullptr);
  std::fprintf(stderr, "\n%s", file->close().c_str());
  return file->is_whole();
}

std::shared_ptr<detail::Timeline> detail::open_timeline(const Device& device) {
  const std::lock_guard<std::mutex> lock(tracing().mutex);
  const std::shared_ptr<TraceFile> file = tracing().current_file();
  if (!file) return nullptr;

  // Exit handlers run last to first, and this one must come before those of the driver, now loaded.
  static std::once_flag registered;
  std::call_once(registered, [] { std::atexit(stop_trace); });

  auto& all = tracing().timelines;
  all.erase(std::remove_if(all.begin(), all.end(), [](auto& each) { return each.expired(); }), all.end());
  auto timeline = std::make_shared<Timeline>(file, device);
  all.push_back(timeline);
  return timeline;
}

detail::HostActivity::HostActivity(Activity what) : activity(std::move(what)) {
  const std::lock_guard<std::mutex> lock(tracing().mutex);
  file_ = tracing().current_file();
  start_ = now();
}

detail::HostActivity::~HostActivity() {
  if (!file_) return;
  thread_local std::weak_ptr<TraceFile> owner;
  thread_local int track;
  if (owner.lock() != file_) track = file_->add_track("host thread", "");
  owner = file_;
  file_->add(track, activity, start_, now());
}

}  // namespace clkit
