#pragma once

#include <clkit/base/element.hpp>
#include <clkit/base/span.hpp>

namespace clkit {

/// Test data from SplitMix64 (Steele, Lea and Flood, 2014). A seed gives the same values on every host.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  /// From 0 to count - 1.
  uint64_t below(uint64_t count) { return next() % count; }
  /// From low to high.
  double real(double low = 0, double high = 1) {
    return low + (high - low) * (static_cast<int64_t>(next() >> 11) * 0x1p-53);
  }
  /// With mean 0 and deviation 1.
  double normal();

  /// `count` values from low to high, both included.
  template <class T>
  std::vector<T> uniform(size_t count, Exactly<T> low, Exactly<T> high) {
    std::vector<T> values(count);
    if constexpr (std::is_integral_v<T>) {
      const uint64_t choices =
          static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;  // 0 for all 2^64
      for (T& value : values)
        value = static_cast<T>(static_cast<uint64_t>(low) + (choices ? below(choices) : next()));
    } else {
      for (T& value : values) value = static_cast<T>(real(low, high));
    }
    return values;
  }

  /// `count` values: reals from -1 to 1, or integers over their whole range.
  template <class T>
  std::vector<T> uniform(size_t count) {
    std::vector<T> values(count);
    for (T& value : values)
      value = std::is_integral_v<T> ? static_cast<T>(next()) : static_cast<T>(real(-1, 1));
    return values;
  }

 private:
  uint64_t state_;
};

}  // namespace clkit
