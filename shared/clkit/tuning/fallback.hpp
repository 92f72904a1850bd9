#pragma once

#include <clkit/runtime/queue.hpp>
#include <clkit/runtime/queue/refusal.hpp>

namespace clkit::detail {

/// Returns if the call may start again, with another row. Call it from the refusal's catch block.
void fall_back(const Queue& queue, const LaunchRefused& refusal, const WriteWatch& watch);

/// Runs `call`, which chooses rows and launches their kernels. If the driver will not launch one, the call
/// starts again with the next row, provided that it has changed nothing but its own scratch memory.
template <class Call>
auto with_fallback(const Queue& queue, const Call& call) {
  for (;;) {
    const WriteWatch watch;
    try {
      return call();
    } catch (const LaunchRefused& refusal) {
      fall_back(queue, refusal, watch);
    }
  }
}

}  // namespace clkit::detail
