#pragma once

#include <clkit/base/unfinished.hpp>

#include <cstdint>
#include <cstdio>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace clkit::detail {

enum class Category { kernel, transfer, build };

/// One bar of a trace.
struct Activity {
  Category category;
  std::string name, details;
  uint64_t bytes = 0;
};

/// A file in Chrome's trace-event format. Bars are written as they come, and only totals are kept.
/// Any thread may use it.
class TraceFile {
 public:
  explicit TraceFile(const std::string& path);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

  /// The number of a new track: "queue 2 on NAME" for ("queue", " on NAME").
  int add_track(const std::string& kind, const std::string& remark);
  /// Times are those of now(). After close() it does nothing.
  void add(int track, const Activity& activity, double start, double end);
  /// Completes the file, and returns the summary.
  std::string close();
  /// After close(), whether all of the file was written.
  bool is_whole() const { return is_whole_; }

 private:
  struct Total {
    uint64_t calls = 0, bytes = 0;
    double seconds = 0, longest = 0;
  };

  std::string summary() const;

  std::mutex mutex_;
  std::string path_;
  std::FILE* file_;
  std::optional<Unfinished> unfinished_;
  bool is_whole_ = false;
  double origin_;
  int tracks_ = 0;
  std::map<std::string, int> tracks_of_kind_;
  std::map<std::pair<Category, std::string>, Total> totals_;
};

/// The file that start_trace(name) writes.
std::string trace_path(std::string name);
/// stop_trace(), and false if some of the trace could not be written.
bool finish_trace();

}  // namespace clkit::detail
