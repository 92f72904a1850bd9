#pragma once

#include "scene.hpp"

/// The balls after one step, in the same order. The host sorts nothing: it keeps a list for each cell.
Balls step_on_host(const Tank& tank, const Balls& balls);

/// Matches the balls by their numbers, since the device puts them in another order.
clkit::Verdict compare_balls(const Balls& got, const Balls& expected);
