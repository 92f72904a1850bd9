// What an algorithm needs to know in order to try again, when a driver will not launch one of its kernels.
#pragma once

#include <clkit/runtime/buffer.hpp>

namespace clkit::detail {

/// The kernel has not run.
struct LaunchRefused : Error {
  LaunchRefused(const std::string& message, int code, cl_program owner)
      : Error(message, code), program(owner) {}

  cl_program program;
};

/// Watches what this thread's kernels and copies write while it lives. Watches nest.
class WriteWatch {
 public:
  WriteWatch();
  WriteWatch(const WriteWatch&) = delete;
  WriteWatch& operator=(const WriteWatch&) = delete;
  ~WriteWatch();

  /// Whether it was only scratch memory that was taken since the watch began.
  bool only_own_scratch() const;

  static void note_scratch(const RawBuffer& buffer);
  static void note_write(const RawBuffer& buffer);

 private:
  uint64_t start_, oldest_before_;
};

}  // namespace clkit::detail
