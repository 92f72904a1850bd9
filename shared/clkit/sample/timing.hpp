#pragma once

#include <clkit/runtime/queue.hpp>

namespace clkit {

/// Something to run: any lambda without parameters. It is std::function<Result()> without that
/// header, which would add a sixth to the time that a sample takes to compile.
template <class Result>
class Callback {
 public:
  Callback() = default;
  template <class Function, class = decltype(std::declval<Function&>()())>
  Callback(Function function)
      : function_(new Function(std::move(function)),
                  [](void* stored) { delete static_cast<Function*>(stored); }),
        call_([](void* stored) { return static_cast<Result>((*static_cast<Function*>(stored))()); }) {}

  explicit operator bool() const { return call_ != nullptr; }
  Result operator()() const { return call_(function_.get()); }

 private:
  std::shared_ptr<void> function_;
  Result (*call_)(void*) = nullptr;
};

using Action = Callback<void>;

/// What one run does, from which its rate follows: Work().bytes(12.0 * n).flops(n).
struct Work {
  /// The least traffic with the device's memory, reads plus writes.
  Work& bytes(double count) { return set(memory_bytes, count); }
  /// Single-precision operations; a multiply-add is two.
  Work& flops(double count) { return set(fp32_operations, count); }
  /// Double-precision operations.
  Work& flops64(double count) { return set(fp64_operations, count); }
  /// The rate to show, in a unit of your own: items(n, "keys").
  Work& items(double count, const char* name) {
    unit = name;
    return set(item_count, count);
  }

  double memory_bytes = 0, fp32_operations = 0, fp64_operations = 0, item_count = 0;
  const char* unit = nullptr;

 private:
  Work& set(double& field, double count) {
    field = count;
    return *this;
  }
};

struct Timing {
  double seconds = 0;  // the median
  double spread = 0;   // half the distance between the quartiles, over the median
  size_t runs = 0;
};

/// Programs whose CLKIT_TIMING_LOCK names the same file take turns to hold this, so that several
/// may run at once without disturbing each other's times. Without the variable it does nothing.
class TimingLock {
 public:
  TimingLock();
  TimingLock(const TimingLock&) = delete;
  TimingLock& operator=(const TimingLock&) = delete;
  ~TimingLock();

 private:
  int file_ = -1;
};

/// The median and spread of some measurements.
Timing summarise(std::vector<double> seconds);

/// Times `run` and a final wait on the host's clock, after a warm-up. Short runs go in batches.
/// `repeat` fixes the number of measurements; 0 takes as many as fit in a quarter of a second.
/// `prepare`, if given, runs before each run and outside the time, to restore an input.
Timing measure(const Queue& queue, const Action& run, size_t repeat = 0, const Action& prepare = {});

}  // namespace clkit
