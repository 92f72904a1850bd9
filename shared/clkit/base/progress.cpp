#include <clkit/base/progress.hpp>

#include <unistd.h>
#include <algorithm>
#include <chrono>
#include <cstdio>

namespace clkit {

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Progress::Progress(std::string label, double total)
    : label_(std::move(label)), total_(total), next_draw_(now() + 0.5) {}

Progress::~Progress() {
  if (drawn_) std::fputs("\r\033[K", stderr);
}

void Progress::update(double done) {
  if (now() < next_draw_) return;
  next_draw_ = now() + 0.1;
  if (!isatty(STDERR_FILENO)) return;

  constexpr int width = 30;
  const double share = total_ > 0 ? std::clamp(done / total_, 0.0, 1.0) : 1.0;
  const std::string bar(static_cast<size_t>(share * width), '#');
  std::fprintf(stderr, "\r\033[K%s [%-*s] %3.0f%%", label_.c_str(), width, bar.c_str(), 100 * share);
  drawn_ = true;
}

}  // namespace clkit
