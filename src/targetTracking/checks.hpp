#pragma once

#include "scene.hpp"
#include "tracker.hpp"

#include <clkit/sample/comparison.hpp>

/// Nobody knows the true path in a user's frames. So this moves and dims the first one, and a new
/// tracker must find the target where it went.
clkit::Verdict check_known_move(const clkit::Queue& queue, const clkit::Picture& frame, const Box& target,
                                size_t window_side);

/// The mean distance from the true centre, hidden frames included, is under 2 pixels at 1080p.
clkit::Verdict check_path(const Scene& scene, const std::vector<Sighting>& track);
