// Everything that touches a driver happens in a child process, so that the report outlives a crash.
#pragma once

#include <sys/mman.h>
#include <functional>
#include <new>
#include <string>

namespace doctor {

/// A new object that this process and its later children all see.
template <class T>
T& shared_with_children() {
  void* memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return *new (memory) T{};
}

/// Says what the child does next, such as "listing its devices", in case that is the last it does.
void announce(const std::string& activity);

/// Runs the check in a child and returns its answer. If the child throws, crashes or hangs, that is
/// reported as a fault of `subject`, and the answer is false.
bool in_child(const std::string& subject, const std::string& fix, const std::function<bool()>& check);

}  // namespace doctor
