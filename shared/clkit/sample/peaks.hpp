#pragma once

#include <clkit/sample/timing.hpp>

namespace clkit {

/// The most that simple kernels get from a device.
struct Peaks {
  double bandwidth = 0;  // bytes a second, reads plus writes
  double fp32 = 0;       // operations a second
  double fp64 = 0;       // 0 on a device without double precision

  /// The time that the work must take, by its bytes and by its operations.
  double memory_seconds(const Work& work) const { return work.memory_bytes / bandwidth; }
  double arithmetic_seconds(const Work& work) const {
    return work.fp32_operations / fp32 + (fp64 > 0 ? work.fp64_operations / fp64 : 0);
  }
};

/// Measures them now, which takes a second or two, and remembers them in cache_folder().
Peaks measure_peaks(const Device& device);
/// Those remembered for this device and driver, or else measure_peaks().
Peaks peaks(const Device& device);

}  // namespace clkit
