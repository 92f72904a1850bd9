#pragma once

#include <cstdio>
#include <new>

namespace clkit {

/// The std::bad_alloc that `new` throws, which tells how much was asked for.
class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(size_t bytes) {
    std::snprintf(text_, sizeof text_, "the host has too little memory for another %zu bytes (%.1f MiB)",
                  bytes, bytes / 1048576.0);
  }

  const char* what() const noexcept override { return text_; }

 private:
  char text_[128];
};

}  // namespace clkit
