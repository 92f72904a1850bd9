#pragma once

#include <string>
#include <vector>

/// The mean loss in each epoch.
struct History {
  std::vector<double> training, held_out;
};

/// Both curves, as SVG.
std::string plot(const History& history);
