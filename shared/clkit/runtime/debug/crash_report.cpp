#include <clkit/runtime/debug/crash_report.hpp>

#include <unistd.h>

#include <atomic>
#include <ctime>

namespace clkit::detail {
namespace {

constexpr int device_error_status = 3;

// Plain storage, since a signal handler reads it.
char text[2048];
std::atomic<size_t> length{0};

void report(int /*signal*/) {
  static std::atomic_flag reported = ATOMIC_FLAG_INIT;
  while (reported.test_and_set()) pause();  // the driver's other threads crash too

  const timespec moment{0, 100'000'000};  // for an assertion that failed just before to add its line
  nanosleep(&moment, nullptr);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text, length);
  _exit(device_error_status);
}

}  // namespace

CrashReport::CrashReport(const std::string& message) {
  length = 0;
  add_line("error: " + message);
  struct sigaction action {};
  action.sa_handler = report;
  sigaction(SIGSEGV, &action, &earlier_segv_);
  sigaction(SIGBUS, &action, &earlier_bus_);
}

CrashReport::~CrashReport() {
  sigaction(SIGSEGV, &earlier_segv_, nullptr);
  sigaction(SIGBUS, &earlier_bus_, nullptr);
}

void CrashReport::add_line(const std::string& line) {
  length += (line + '\n').copy(text + length, sizeof text - length);
}

}  // namespace clkit::detail
