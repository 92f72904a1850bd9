#include <clkit/tuning/measure.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/progress.hpp>
#include <clkit/base/text.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace clkit {
namespace {

constexpr double budget_seconds = 0.25;
constexpr double batch_seconds = 2e-3;  // long enough to hide the cost of the final wait
constexpr size_t fewest_runs = 3, most_runs = 25, largest_batch = 200;

}  // namespace

TimingLock::TimingLock() {
  const std::string path = environment("CLKIT_TIMING_LOCK");
  if (path.empty()) return;
  file_ = open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file_ < 0) throw InputError(concat("CLKIT_TIMING_LOCK: ", path, ": ", std::strerror(errno)));
  flock(file_, LOCK_EX);
}

TimingLock::~TimingLock() {
  if (file_ >= 0) close(file_);
}

Timing summarise(std::vector<double> seconds) {
  if (seconds.empty()) return {};
  std::sort(seconds.begin(), seconds.end());
  const auto quantile = [&](double share) {
    const double position = share * (seconds.size() - 1);
    const size_t below = position, above = std::min(below + 1, seconds.size() - 1);
    return seconds[below] + (position - below) * (seconds[above] - seconds[below]);
  };
  const double median = quantile(0.5);
  return {median, median > 0 ? (quantile(0.75) - quantile(0.25)) / 2 / median : 0, seconds.size()};
}

Timing measure(const Queue& queue, const Action& run, size_t repeat, const Action& prepare) {
  const auto time_batch = [&](size_t batch) {
    if (prepare) prepare();
    queue.finish();
    const double start = now();
    for (size_t i = 0; i < batch; ++i) run();
    queue.finish();
    return (now() - start) / batch;
  };

  // The first run may compile, or touch new memory, so it only warms up. A simulator's times mean nothing.
  if (!queue.device().traits().simulator) time_batch(1);
  const TimingLock lock;
  std::vector<double> seconds = {time_batch(1)};
  const double once = std::max(seconds[0], 1e-9);
  const size_t batch =
      prepare || repeat == 1 ? 1 : std::clamp<double>(batch_seconds / once, 1, largest_batch);
  const size_t runs =
      repeat > 0 ? repeat : std::clamp<double>(budget_seconds / (once * batch), fewest_runs, most_runs);
  if (batch > 1) seconds.clear();

  Progress progress("timing", runs);
  while (seconds.size() < runs) {
    progress.update(seconds.size());
    seconds.push_back(time_batch(batch));
  }
  return summarise(seconds);
}

}  // namespace clkit
