#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <mutex>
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

 private:
  struct Total {
    uint64_t calls = 0, bytes = 0;
    double seconds = 0, longest = 0;
  };

  std::string summary() const;

  std::mutex mutex_;
  std::string path_;
  std::FILE* file_;
  double origin_;
  int tracks_ = 0;
  std::map<std::string, int> tracks_of_kind_;
  std::map<std::pair<Category, std::string>, Total> totals_;
};

}  // namespace clkit::detail
