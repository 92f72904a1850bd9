#include <clkit/base/unfinished.hpp>

#include <clkit/base/host.hpp>

#include <unistd.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <filesystem>

namespace clkit {

/// A signal handler reads these, so they are never freed, and are handed over without a lock.
struct Unfinished::Entry {
  static constexpr pid_t unused = 0, reserved = -1;
  std::atomic<pid_t> owner{reserved};  // a process, so that a forked child leaves its parent's files alone
  char path[PATH_MAX] = {};
  Entry* next = nullptr;
};

namespace {

using Entry = Unfinished::Entry;

std::atomic<Entry*> entries{nullptr};

bool reserve(Entry& entry, pid_t owner) {
  return entry.owner.compare_exchange_strong(owner, Entry::reserved);
}

Entry* reserve_entry() {
  for (Entry* entry = entries; entry; entry = entry->next) {
    if (reserve(*entry, Entry::unused)) return entry;
  }
  auto* entry = new Entry;
  while (!entries.compare_exchange_weak(entry->next, entry)) continue;
  return entry;
}

void remove_all_and_end(int number) {
  for (const Entry* entry = entries; entry; entry = entry->next) {
    if (entry->owner == getpid()) unlink(entry->path);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
  _exit(128 + number);  // the first process of a container outlives its own signal
}

// Before main, so that a driver's handler passes the signal on to this one, and a program's replaces it.
__attribute__((constructor)) void watch_signals() {
  if (detail::in_shared_object()) return;
  struct sigaction action {
  }, earlier{};
  action.sa_handler = remove_all_and_end;
  action.sa_flags = SA_NODEFER;
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ}) {
    sigaction(number, nullptr, &earlier);
    if (earlier.sa_handler == SIG_DFL) sigaction(number, &action, nullptr);
  }
}

}  // namespace

Unfinished::Unfinished(const std::string& path) : entry_(reserve_entry()) {
  std::error_code ignored;
  const std::string whole = std::filesystem::absolute(path, ignored).string();
  entry_->path[whole.size() < PATH_MAX ? whole.copy(entry_->path, whole.size()) : 0] = '\0';
  entry_->owner = getpid();
}

Unfinished::~Unfinished() { entry_->owner = Entry::unused; }

}  // namespace clkit
