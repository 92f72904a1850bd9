#pragma once

#include "sequence.hpp"
#include "tracker.hpp"

/// The frame in RGB, with the box in green, or dashed and red while the target is lost.
clkit::Picture marked(const clkit::Picture& frame, const Sighting& sighting);

/// Rows of frame,x,y,w,h,score.
std::string as_csv(const Sequence& sequence, const std::vector<Sighting>& track);

/// A line for each stretch of frames in which the target was lost.
std::vector<std::string> describe_losses(const Sequence& sequence, const std::vector<Sighting>& track);
