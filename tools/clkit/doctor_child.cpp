#include "doctor_child.hpp"

#include "doctor_report.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace doctor {
namespace {

// A slow board, or an emulator, can take a minute to compile its first kernel.
constexpr unsigned patience_seconds = 120;

struct ChildState {
  char activity[512];
  bool finished, answer;
};

ChildState& child_state() {
  static ChildState& state = shared_with_children<ChildState>();
  return state;
}

std::string describe_end(int status) {
  if (!WIFSIGNALED(status)) return "ended the program";
  if (WTERMSIG(status) == SIGALRM) return clkit::concat("gave no answer in ", patience_seconds, " s");
  return clkit::concat("crashed (", strsignal(WTERMSIG(status)), ")");
}

}  // namespace

void announce(const std::string& activity) {
  std::snprintf(child_state().activity, sizeof child_state().activity, "%s", activity.c_str());
}

bool in_child(const std::string& subject, const std::string& fix, const std::function<bool()>& check) {
  ChildState& state = child_state() = {};
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw clkit::Error(clkit::concat("cannot start a process: ", std::strerror(errno)));

  if (child == 0) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    alarm(patience_seconds);
    try {
      state.answer = check();
    } catch (const std::exception& failure) {
      print_fault(clkit::concat(subject, " failed while ", state.activity, ": ", failure.what()), fix);
    }
    state.finished = true;
    std::fflush(nullptr);
    _exit(0);
  }

  int status = 0;
  waitpid(child, &status, 0);
  if (!state.finished)
    print_fault(clkit::concat(subject, " ", describe_end(status), " while ", state.activity), fix);
  return state.answer;
}

}  // namespace doctor
