#include "race.hpp"

#include <clkit/base/progress.hpp>

#include <algorithm>
#include <chrono>
#include <thread>

namespace bench {
namespace {

constexpr size_t largest_batch = 2000;

double seconds_for_each_call(const Contender& contender, size_t calls) {
  if (contender.restore) contender.restore();
  if (contender.wait) contender.wait();
  const double start = clkit::now();
  for (size_t call = 0; call < calls; ++call) contender.run();
  if (contender.wait) contender.wait();
  return (clkit::now() - start) / calls;
}

}  // namespace

clkit::Verdict check(const Entrant& entrant) {
  entrant.select();
  seconds_for_each_call(entrant.contender, 1);
  return entrant.contender.check();
}

void time_in_turns(std::vector<Entrant>& entrants, size_t turns, double turn_seconds, double pause) {
  const clkit::TimingLock lock;
  std::vector<std::vector<double>> seconds(entrants.size());
  for (size_t turn = 0; turn < turns; ++turn) {
    for (size_t i = 0; i < entrants.size(); ++i) {
      const Contender& contender = entrants[i].contender;
      std::this_thread::sleep_for(std::chrono::duration<double>(pause));
      entrants[i].select();

      // A first call wakes the threads or the GPU context, which a slow one does not need. It takes too long
      // to size the batch, if an earlier turn can.
      const bool slow = turn > 0 && seconds[i].back() > 20 * turn_seconds;
      const double first = slow ? 0 : seconds_for_each_call(contender, 1),
                   once = turn > 0 ? seconds[i].back() : first;
      const size_t calls = contender.restore ? 1 : std::clamp<double>(turn_seconds / once, 1, largest_batch);
      seconds[i].push_back(seconds_for_each_call(contender, calls));
    }
  }
  for (size_t i = 0; i < entrants.size(); ++i) entrants[i].timing = clkit::summarise(seconds[i]);
}

}  // namespace bench
