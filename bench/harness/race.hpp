#pragma once

#include "bench.hpp"

namespace bench {

/// A contender in one race: the library, the library under other tuning rows, or a peer.
struct Entrant {
  std::string name;
  Contender contender;
  std::function<void()> select = [] {};  // before each of its turns
  clkit::Timing timing = {};
};

/// Runs it once, and says whether the result is right.
clkit::Verdict check(const Entrant& entrant);

/// Gives each entrant `turns` turns of about `turn_seconds`, one entrant after the other, and fills in their
/// timings. `pause` seconds pass between turns, for idle threads to stop spinning.
void time_in_turns(std::vector<Entrant>& entrants, size_t turns, double turn_seconds, double pause);

}  // namespace bench
