#pragma once

#include <clkit/base/callback.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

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

/// Times `run` and a final wait on the host's clock, after a warm-up, which a simulator skips. Short runs
/// go in batches.
/// `repeat` fixes the number of measurements; 0 takes as many as fit in a quarter of a second.
/// `prepare`, if given, runs before each run and outside the time, to restore an input.
Timing measure(const Queue& queue, const Action& run, size_t repeat = 0, const Action& prepare = {});

}  // namespace clkit
