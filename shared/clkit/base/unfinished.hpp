#pragma once

#include <string>

namespace clkit {

/// While this lives, a signal that ends the program, as Ctrl-C does, first removes the file.
/// Inside a shared object it does nothing, since the signals are the host's.
class Unfinished {
 public:
  explicit Unfinished(const std::string& path);
  Unfinished(const Unfinished&) = delete;
  Unfinished& operator=(const Unfinished&) = delete;
  ~Unfinished();

  struct Entry;

 private:
  Entry* entry_;
};

}  // namespace clkit
