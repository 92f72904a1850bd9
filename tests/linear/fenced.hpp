#pragma once

#include "support.hpp"

#include <cstring>

/// A slice with `margin` poisoned elements on both sides, where a stray read gives NaN and a stray
/// write is noticed. A margin that is a multiple of 16 keeps the slice aligned.
template <class T>
struct Fenced {
  Fenced(size_t count, size_t margin) : slice(test::poisoned<T>(count + 2 * margin).slice(margin, count)) {}
  Fenced(const std::vector<T>& values, size_t margin) : Fenced(values.size(), margin) {
    test::queue().write(values, slice);
  }

  std::vector<T> download() const {
    const std::vector<uint8_t> bytes = test::queue().download(slice.whole().template as<uint8_t>());
    bool intact = true;
    for (size_t i = 0; i < slice.byte_offset(); ++i) {
      intact &= bytes[i] == UINT8_MAX && bytes[bytes.size() - 1 - i] == UINT8_MAX;
    }
    EXPECT_TRUE(intact) << "written outside the slice";
    return test::queue().download(slice);
  }

  clkit::Buffer<T> slice;
};

/// Small whole numbers, whose sums of products are exact in any order.
template <class T>
std::vector<T> whole_numbers(clkit::Random& random, size_t count) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random.below(9)) - 4;
  return values;
}

/// From 0 to below 2^bits, with each power of two as likely as the next.
inline size_t any_size(clkit::Random& random, size_t bits) {
  return random.below(size_t{2} << random.below(bits));
}

/// Whether the arrays are equal, with NaN equal to NaN.
template <class T>
testing::AssertionResult same_numbers(const std::vector<T>& got, const std::vector<T>& expected) {
  for (size_t i = 0; i < expected.size(); ++i) {
    if (got[i] == expected[i] || (got[i] != got[i] && expected[i] != expected[i])) continue;
    return testing::AssertionFailure() << "element " << i << " is " << got[i] << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

inline bool has_target(clkit::Target target) { return test::device().traits().target == target; }
