#include <clkit/runtime/trace/trace_file.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/progress.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <utility>

namespace clkit::detail {
namespace {

const char* name_of(Category category) {
  return category == Category::kernel ? "kernel" : category == Category::transfer ? "transfer" : "build";
}

std::string json_string(const std::string& text) {
  std::string quoted = "\"";
  for (unsigned char letter : text) {
    if (letter < ' ' || letter == '"' || letter == '\\') {
      quoted += format("\\u%04x", letter);
    } else {
      quoted += letter;
    }
  }
  return quoted + '"';
}

// From integers, because a locale could give %f a decimal comma.
std::string microseconds(long long nanoseconds) {
  return std::to_string(nanoseconds / 1000) + '.' + std::to_string(1000 + nanoseconds % 1000).substr(1);
}

}  // namespace

TraceFile::TraceFile(const std::string& path)
    : path_(path), file_(std::fopen(path.c_str(), "we")), origin_(now()) {
  if (!file_) throw InputError(concat("cannot write the trace ", path, ": ", std::strerror(errno)));
  // A name such as /dev/stderr is not ours to remove.
  if (std::filesystem::is_regular_file(std::filesystem::symlink_status(path))) unfinished_.emplace(path);
  std::fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", file_);
  std::fputs(R"({"ph":"M","pid":1,"tid":0,"name":"process_name","args":{"name":"clkit"}})", file_);
}

TraceFile::~TraceFile() {
  if (file_) close();
}

int TraceFile::add_track(const std::string& kind, const std::string& remark) {
  const std::lock_guard<std::mutex> lock(mutex_);
  const std::string entry =
      concat(",\n", R"({"ph":"M","pid":1,"tid":)", ++tracks_, R"(,"name":"thread_name","args":{"name":)",
             json_string(concat(kind, " ", ++tracks_of_kind_[kind], remark)), "}}");
  if (file_) std::fputs(entry.c_str(), file_);
  return tracks_;
}

void TraceFile::add(int track, const Activity& activity, double start, double end) {
  const auto nanoseconds = [&](double time) { return std::llround(std::max(time - origin_, 0.0) * 1e9); };
  const std::string entry = concat(
      ",\n", R"({"ph":"X","pid":1,"tid":)", track, R"(,"cat":")", name_of(activity.category), R"(","name":)",
      json_string(activity.name), R"(,"ts":)", microseconds(nanoseconds(start)), R"(,"dur":)",
      microseconds(nanoseconds(end) - nanoseconds(start)), R"(,"args":{"what":)",
      json_string(activity.details), activity.bytes ? concat(R"(,"bytes":)", activity.bytes) : "", "}}");

  const std::lock_guard<std::mutex> lock(mutex_);
  if (!file_) return;
  std::fputs(entry.c_str(), file_);
  Total& total = totals_[{activity.category, activity.name}];
  ++total.calls;
  total.bytes += activity.bytes;
  total.seconds += end - start;
  total.longest = std::max(total.longest, end - start);
}

std::string TraceFile::close() {
  const std::lock_guard<std::mutex> lock(mutex_);
  std::fputs("\n]}\n", file_);
  const bool failed_before = std::ferror(file_);
  is_whole_ = std::fclose(std::exchange(file_, nullptr)) == 0 && !failed_before;
  unfinished_.reset();
  const std::string outcome =
      is_whole_ ? concat("Wrote ", path_, "; open it at https://ui.perfetto.dev")
                : concat("clkit: cannot write the trace ", path_, ": ", std::strerror(errno));
  return concat(summary(), outcome, "\n");
}

std::string TraceFile::summary() const {
  std::vector<std::pair<std::pair<Category, std::string>, Total>> rows(totals_.begin(), totals_.end());
  std::sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.second.seconds > b.second.seconds; });
  // Shares are of the commands' time. A build is the host's work, and on a first run would dwarf them.
  double all_seconds = 0;
  int width = 4;
  for (const auto& [key, total] : rows) {
    if (key.first != Category::build) all_seconds += total.seconds;
    width = std::max<int>(width, key.second.size());
  }

  const auto line = [&](const std::string& kind, const std::string& name,
                        const std::vector<std::string>& cells) {
    std::string text = format("%-8s  %-*s", kind.c_str(), width, name.c_str());
    for (const std::string& cell : cells) text += format(" %10s", cell.c_str());
    return trim(text) + '\n';
  };
  std::string table = line("kind", "name", {"calls", "total", "share", "mean", "longest", "rate"});
  for (const auto& [key, total] : rows) {
    const bool has_rate = total.bytes > 0 && total.seconds > 0;
    const bool has_share = key.first != Category::build && all_seconds > 0;
    table += line(name_of(key.first), key.second,
                  {to_text(total.calls), describe_seconds(total.seconds),
                   has_share ? format("%.1f%%", 100 * total.seconds / all_seconds) : "",
                   describe_seconds(total.seconds / total.calls), describe_seconds(total.longest),
                   has_rate ? describe_rate(total.bytes / total.seconds, "B/s") : ""});
  }
  return table;
}

}  // namespace clkit::detail
