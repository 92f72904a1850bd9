// Test data for reduce, scan, select, histogram and sort.
#pragma once

#include <clkit/algorithms.hpp>
#include <support.hpp>

#include <cmath>
#include <cstring>
#include <limits>

namespace test {

/// Each type and operator is a kernel to compile. So a CPU, whose driver is slow at that, tries them all
/// only in its own shape.
inline bool tries_every_variant() {
  return device().traits().large || device().traits().target == clkit::Target::cpu;
}

/// Over two hundred awkward sizes, up to many pieces. The last has more groups than can run at once.
inline std::vector<size_t> sizes() {
  if (device().traits().simulator) return {0, 1, 2, 33, 1000, 5001};
  std::vector<size_t> all = awkward_sizes(70'000);
  for (size_t size = 512; size <= 16'384; size += 512) {  // a GPU's piece is one of these
    all.insert(all.end(), {size - 1, size, size + 1});
  }
  all.push_back(device().traits().large ? 6'000'011 : 600'011);
  return all;
}

/// A few of them, for the second and later tests of a kernel.
inline std::vector<size_t> few_sizes() { return {0, 1, 5, 1000, sizes().back() / 3}; }

template <class T>
std::vector<T> special_floats() {
  using Limits = std::numeric_limits<T>;
  return {T(0),           -T(0),         Limits::infinity(),  -Limits::infinity(), Limits::max(),
          -Limits::max(), Limits::min(), Limits::quiet_NaN(), -Limits::quiet_NaN()};
}

/// Replaces about every third value with one of the others.
template <class T>
void sprinkle(std::vector<T>& values, const std::vector<T>& others, clkit::Random& random) {
  for (T& value : values) {
    if (random.below(3) == 0) value = others[random.below(others.size())];
  }
}

/// Whole numbers from -8 to 8 for floats, whose sums are exact in any order; any value for integers.
template <class T>
std::vector<T> exact_values(size_t count, clkit::Random& random) {
  std::vector<T> values = random.uniform<T>(count);
  if constexpr (std::is_floating_point_v<T>) {
    for (T& value : values) value = static_cast<int>(8 * value);
  }
  return values;
}

template <class T>
T wrapping_sum(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  } else {
    return a + b;
  }
}

testing::AssertionResult same_bytes(const void* got, const void* expected, size_t count, size_t element_size);

/// An array in the middle of a poisoned buffer. For half of all sizes it is not aligned for vectors.
template <class T>
class Guarded {
 public:
  explicit Guarded(size_t count, size_t shift = 0)
      : buffer(poisoned<T>(count + 2 * margin)
                   .slice(margin - (count / 2 % 2) * (1 + count % 3) - shift, count)) {}
  explicit Guarded(const std::vector<T>& values) : Guarded(values.size()) { queue().write(values, buffer); }

  /// Whether it starts with exactly these bits, and all the rest of the buffer is still poisoned.
  testing::AssertionResult holds(const std::vector<T>& expected) const {
    std::vector<T> whole(buffer.size() + 2 * margin);
    std::memset(static_cast<void*>(whole.data()), 0xff, whole.size() * sizeof(T));
    std::copy(expected.begin(), expected.end(), whole.begin() + buffer.offset());
    return same_bytes(queue().download(buffer.whole()).data(), whole.data(), whole.size(), sizeof(T))
           << ", where " << buffer.size() << " of " << buffer.type().name() << " start at "
           << buffer.offset();
  }

  const clkit::Buffer<T> buffer;

 private:
  static constexpr size_t margin = 64;
};

}  // namespace test
