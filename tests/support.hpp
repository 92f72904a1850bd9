// What the GoogleTest programs share. A suite whose name ends in "Kernels" runs once for each
// shape of kernel (CLKIT_TARGET) that the device can take.
#pragma once

#include <clkit/sample.hpp>

#include <gtest/gtest.h>

namespace test {

inline const clkit::Queue& queue() {
  static const clkit::Queue& shared = *new clkit::Queue(clkit::Device::best());
  return shared;
}

inline const clkit::Device& device() { return queue().device(); }

/// Every length up to 9, those around each power of two, and a run that grows by a tenth, up to `most`.
inline std::vector<size_t> awkward_sizes(size_t most) {
  std::vector<size_t> sizes;
  for (size_t size = 0; size <= most; size += size / 10 + 1) sizes.push_back(size);
  for (size_t power = 16; power < most; power *= 2) sizes.insert(sizes.end(), {power - 1, power, power + 1});
  return sizes;
}

/// A buffer with every bit set, which makes floats NaN.
template <class T>
clkit::Buffer<T> poisoned(size_t count) {
  clkit::Buffer<T> buffer(device(), count);
  queue().fill(buffer.template as<uint8_t>(), UINT8_MAX);
  return buffer;
}

/// EXPECT_TRUE(test::passes(clkit::compare(got, expected))) shows the first difference.
inline testing::AssertionResult passes(const clkit::Verdict& verdict) {
  return testing::AssertionResult(verdict.passed) << verdict.detail;
}

/// Whether the action throws this kind of error, with all of these phrases in its message.
template <class Failure = clkit::Error>
testing::AssertionResult fails_with(const clkit::Action& action, const std::vector<std::string>& phrases) {
  try {
    action();
  } catch (const Failure& failure) {
    for (const std::string& phrase : phrases) {
      if (!clkit::contains(failure.what(), phrase)) {
        return testing::AssertionFailure() << "no \"" << phrase << "\" in: " << failure.what();
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace test
