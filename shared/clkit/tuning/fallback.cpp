#include <clkit/tuning/fallback.hpp>

#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit::detail {

void fall_back(const Queue& queue, const LaunchRefused& refusal, const WriteWatch& watch) {
  if (!retire_rows(queue.device(), refusal.program, refusal.what())) throw;
  release_scratch(queue);  // a counter that is kept between calls may have been moved on
  if (watch.only_own_scratch()) return;
  throw Error(concat(refusal.what(),
                     " The call had begun to write, so its output is undefined."
                     " The next call uses other kernels."),
              refusal.code());
}

}  // namespace clkit::detail
