#pragma once

#include <clkit/sample/timing.hpp>

namespace clkit {

/// The most that simple kernels get from a device.
struct Peaks {
  double bandwidth = 0;  // bytes a second, reads plus writes
  double fp32 = 0;       // operations a second
  double fp64 = 0;       // 0 on a device without double precision
  double excused = 1;    // the highest share of them that measuring again did not explain: the caches' work

  /// The time that the work must take, by its bytes and by its operations.
  double memory_seconds(const Work& work) const { return work.memory_bytes / bandwidth; }
  double arithmetic_seconds(const Work& work) const {
    return work.fp32_operations / fp32 + (fp64 > 0 ? work.fp64_operations / fp64 : 0);
  }
  /// The longer of those, over the time taken.
  double share(const Work& work, double seconds) const;
};

/// Measures them now, which takes a second or two, and remembers them in cache_folder().
Peaks measure_peaks(const Device& device);
/// Those remembered for this device and driver, or else measure_peaks().
Peaks peaks(const Device& device);
/// `known`, unless this work clearly beat them. Then they may date from a busy moment, and are measured
/// again.
Peaks review_peaks(const Device& device, const Peaks& known, const Work& work, double seconds);

}  // namespace clkit
