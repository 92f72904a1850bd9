#pragma once

#include <cstddef>
#include <string>
#include <thread>

namespace clkit::detail {

/// Collects the failures of CLKIT_ASSERT. OpenCL C 1.2 gives a helper function no way to reach the
/// host but printf, so stdout goes through a pipe while this lives. Other output is passed on.
/// Only one may live at a time.
class AssertionWatch {
 public:
  AssertionWatch();
  AssertionWatch(const AssertionWatch&) = delete;
  AssertionWatch& operator=(const AssertionWatch&) = delete;
  ~AssertionWatch() { stop(); }

  /// Gives stdout back. Returns what failed, or "" if nothing did.
  std::string stop();

 private:
  void listen(int pipe);

  int real_stdout_ = -1;
  std::thread listener_;
  std::string first_failure_;
  size_t failures_ = 0;
};

}  // namespace clkit::detail
