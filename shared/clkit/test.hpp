// For a project's *_test.cpp files, which `make test` builds with GoogleTest. See docs/growing.md.
#pragma once

#include <clkit/sample.hpp>

#include <gtest/gtest.h>

namespace clkit::test {

/// One for all the tests, on the best device or the one that CLKIT_DEVICE names.
inline const Queue& queue() {
  static const Queue& shared = *new Queue(Device::best());
  return shared;
}

inline const Device& device() { return queue().device(); }

/// A buffer with every bit set, which makes floats NaN: an element that is never written then shows.
template <class T>
Buffer<T> poisoned(size_t count) {
  Buffer<T> buffer(device(), count);
  queue().fill(buffer.template as<uint8_t>(), UINT8_MAX);
  return buffer;
}

/// EXPECT_TRUE(passes(clkit::compare(got, expected))) shows the first difference.
inline testing::AssertionResult passes(const Verdict& verdict) {
  return testing::AssertionResult(verdict.passed) << verdict.detail;
}

/// EXPECT_TRUE(holds(buffer, {1, 2, 3})) downloads and compares: exactly, unless a tolerance is given.
template <class T, class Array = std::vector<T>>
testing::AssertionResult holds(const Buffer<T>& buffer, const Array& expected, Tolerance tolerance = {}) {
  return passes(compare(queue().download(buffer), expected, tolerance));
}

/// Whether the action throws this kind of error, with all of these phrases in its message.
template <class Failure = Error>
testing::AssertionResult fails_with(const Action& action, const std::vector<std::string>& phrases) {
  try {
    action();
  } catch (const Failure& failure) {
    for (const std::string& phrase : phrases) {
      if (!contains(failure.what(), phrase)) {
        return testing::AssertionFailure() << "no \"" << phrase << "\" in: " << failure.what();
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace clkit::test
