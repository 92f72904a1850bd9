#pragma once

#include "trial.hpp"

#include <clkit/tuning/tuning.hpp>

struct Outcome {
  clkit::TuningRow row;  // the best; its key is the table's name
  double seconds, first_seconds;
  size_t tried, rejected;
};

/// Turns one knob at a time, starting from the row in use, and keeps each setting that is right and
/// clearly faster. Nothing, if this device does not use the table or has no knobs for its kernel.
std::optional<Outcome> search(const clkit::Queue& queue, const Trial& trial);
