// The search behind both `clkit tune` and Tuner.
#pragma once

#include <clkit/base/verdict.hpp>
#include <clkit/tuning/measure.hpp>

namespace clkit {

/// What a search has found.
struct TuningResult {
  std::string fields;        // of the fastest variant that is right
  double seconds = 0;        // of one run of it
  double first_seconds = 0;  // and of the first that was right
  size_t tried = 0;
  std::vector<std::string> rejected{};  // a line for each that was passed over: its fields, and why
};

/// "1.2 ms -> 800 us, 6 tried, 1 rejected: TILE=32".
std::string describe(const TuningResult& result);

namespace detail {

struct Variants {
  std::vector<std::string> knobs;          // each lists its settings: "STAGES=3 | STAGES=4"
  Callback<void, const std::string&> use;  // makes the next two use the variant with these fields
  Action run;
  Callback<Verdict> check;  // poisons the outputs, runs, and compares
};

/// Turns one knob at a time, from the fields `start`, and keeps each setting that is right and clearly
/// faster. Throws if none is right.
TuningResult search(const Queue& queue, const std::string& name, const std::string& start,
                    const Variants& variants);

}  // namespace detail
}  // namespace clkit
