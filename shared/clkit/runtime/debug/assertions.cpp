#include <clkit/runtime/debug/assertions.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/debug/crash_report.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace clkit::detail {
namespace {

constexpr char mark[] = "clkit assertion: ";  // as cl/assert.h prints it

void pass_on(int file, const char* text, size_t length) {
  for (ssize_t written; length > 0 && (written = write(file, text, length)) > 0; text += written)
    length -= written;
}

}  // namespace

AssertionWatch::AssertionWatch() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw Error(concat("cannot watch for assertions: ", std::strerror(errno)));
  std::fflush(stdout);
  real_stdout_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(ends[1], STDOUT_FILENO);
  close(ends[1]);
  listener_ = std::thread(&AssertionWatch::listen, this, ends[0]);
}

void AssertionWatch::listen(int pipe) {
  std::FILE* stream = fdopen(pipe, "r");
  char* line = nullptr;
  size_t room = 0;
  for (ssize_t length; (length = getline(&line, &room, stream)) > 0;) {
    const char* failure = std::strstr(line, mark);
    pass_on(real_stdout_, line, failure ? failure - line : length);
    if (!failure || failures_++ > 0) continue;
    first_failure_ = trim(failure + std::strlen(mark));
    CrashReport::add_line(first_failure_);
  }
  std::free(line);
  std::fclose(stream);
}

std::string AssertionWatch::stop() {
  if (listener_.joinable()) {
    std::fflush(stdout);
    dup2(real_stdout_, STDOUT_FILENO);  // closes the pipe, which ends the listener
    listener_.join();
    close(real_stdout_);
  }
  // A driver drops output once its buffer is full.
  return failures_ > 1 ? concat(first_failure_, ", and at least ", failures_ - 1, " more") : first_failure_;
}

}  // namespace clkit::detail
