// For host references that are worth timing, or too slow to compute in full.
#pragma once

#include <clkit/base/progress.hpp>
#include <clkit/sample/sample.hpp>

namespace clkit {

/// Times a sample's host reference as it is computed, so that it may join the table of times.
class HostClock {
 public:
  /// Returns what `compute` does. `share` is the part of the whole problem that it works on.
  template <class Function>
  auto time(Function compute, double share = 1) {
    const double start = now();
    auto result = compute();
    seconds_ = (now() - start) / share;
    whole_ = share >= 1;
    return result;
  }

  /// Prints the host's row, if it was timed. The device's peaks do not bound it, so only the work's items
  /// count.
  void report(Sample& sample, const Work& work) const {
    if (seconds_ == 0) return;
    sample.report(whole_ ? "host" : "host, extrapolated", Work().items(work.item_count, work.unit),
                  {seconds_});
  }

 private:
  double seconds_ = 0;
  bool whole_ = true;
};

/// The rows of a result that the host computes too: all, or a seeded sample (see Sample::spot_checks).
/// A row is any run of elements that belong together, such as a pixel's channels.
struct CheckedRows {
  CheckedRows(const Sample& sample, const Shape& shape, size_t budget)
      : numbers(sample.spot_checks(shape, budget)), total(element_count(shape)) {}

  double share() const { return 1.0 * numbers.size() / total; }

  /// The elements of those rows, one row after the other.
  template <class T>
  std::vector<T> of(const std::vector<T>& all) const {
    const size_t length = all.size() / total;
    std::vector<T> chosen;
    for (const size_t row : numbers)
      chosen.insert(chosen.end(), all.begin() + row * length, all.begin() + (row + 1) * length);
    return chosen;
  }

  std::vector<size_t> numbers;
  size_t total;
};

}  // namespace clkit
