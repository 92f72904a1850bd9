#pragma once

#include <csignal>
#include <string>

namespace clkit::detail {

/// On a CPU device, a kernel's wild access is a signal in a thread of the driver, where nothing can be
/// thrown. While this lives, such a signal prints the message and ends the process with status 3.
/// Only one may live at a time.
class CrashReport {
 public:
  explicit CrashReport(const std::string& message);
  CrashReport(const CrashReport&) = delete;
  CrashReport& operator=(const CrashReport&) = delete;
  ~CrashReport();

  static void add_line(const std::string& line);

 private:
  struct sigaction earlier_segv_ {
  }, earlier_bus_{};
};

}  // namespace clkit::detail
