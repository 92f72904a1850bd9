#include "process.hpp"

#include "limits.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>

namespace {

constexpr int tick_milliseconds = 100;

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_, O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close(ends_[0]);
    close_writer();
  }

  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void close_writer() {
    if (ends_[1] >= 0) close(ends_[1]);
    ends_[1] = -1;
  }

 private:
  int ends_[2] = {};
};

int exit_status(int status) { return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status); }

bool is_readable(int file, int milliseconds) {
  pollfd watched{file, POLLIN, 0};
  return poll(&watched, 1, milliseconds) > 0;
}

// Arguments: the folder, then NAME=value for each variable, then "--" and the program.
[[noreturn]] void become_program(char** arguments) {
  const char* folder = *arguments++;
  for (; std::strcmp(*arguments, "--") != 0; ++arguments) putenv(*arguments);
  ++arguments;

  const rlimit file_size{limits::written_file_bytes, limits::written_file_bytes}, no_core{0, 0};
  setrlimit(RLIMIT_FSIZE, &file_size);
  setrlimit(RLIMIT_CORE, &no_core);
  setpgid(0, 0);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (chdir(folder) == 0) execvp(arguments[0], arguments);
  std::perror(arguments[0]);
  _exit(127);
}

// As a subreaper, the supervisor inherits each orphan, even one that has left its process group.
void kill_children() {
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const pid_t pid = std::atoi(entry.path().filename().c_str());
    siginfo_t ignored;
    if (pid > 0 && waitid(P_PID, pid, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0) kill(pid, SIGKILL);
  }
}

void close_inherited_files() {
  std::vector<int> files;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    files.push_back(std::atoi(entry.path().filename().c_str()));
  }
  for (int file : files) {
    if (file > channel_number) close(file);
  }
}

}  // namespace

int run_program(const Invocation& invocation, const std::function<bool(const std::string&)>& take) {
  std::vector<std::string> words = {"clkit-browser", supervise_flag, invocation.folder};
  words.insert(words.end(), invocation.variables.begin(), invocation.variables.end());
  words.emplace_back("--");
  words.insert(words.end(), invocation.arguments.begin(), invocation.arguments.end());
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  Pipe output, lifeline;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, lifeline.reader(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output.writer(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output.writer(), STDERR_FILENO);
  if (invocation.channel >= 0) {
    posix_spawn_file_actions_adddup2(&files, invocation.channel, channel_number);
  } else {
    posix_spawn_file_actions_addclose(&files, channel_number);
  }
  pid_t supervisor;
  const int failure = posix_spawn(&supervisor, "/proc/self/exe", &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "cannot start a program");
  output.close_writer();

  for (char bytes[16384];;) {
    const bool has_news = is_readable(output.reader(), tick_milliseconds);
    const ssize_t count = has_news ? read(output.reader(), bytes, sizeof bytes) : 0;
    if (has_news && count <= 0) break;
    if (!take(std::string(bytes, count))) lifeline.close_writer();
  }
  int status = 0;
  waitpid(supervisor, &status, 0);
  return exit_status(status);
}

int supervise(char** arguments) {
  setsid();  // so that Ctrl-C reaches only the server, and this lives to clear up
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  close_inherited_files();
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGPIPE, SIG_DFL);

  const pid_t program = fork();
  if (program == 0) become_program(arguments);

  // Nothing is ever written to stdin: it becomes readable when the server closes it or dies.
  int status = SIGKILL;
  while (waitpid(program, &status, WNOHANG) == 0 && !is_readable(STDIN_FILENO, tick_milliseconds / 10)) {
  }
  do kill_children();
  while (wait(nullptr) > 0);
  return exit_status(status);
}
