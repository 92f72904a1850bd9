#pragma once

#include <string>

namespace clkit {

/// A progress bar on stderr. It shows only on a terminal, after half a second, and leaves no trace.
class Progress {
 public:
  Progress(std::string label, double total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(double done);

 private:
  std::string label_;
  double total_;
  double next_draw_;
  bool drawn_ = false;
};

/// Seconds on a steady clock, from an arbitrary start.
double now();

}  // namespace clkit
