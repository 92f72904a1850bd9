// The three ways to price options. Each adds its steps, with their checks, to the ladder.
#pragma once

#include "reference.hpp"

#include <clkit/sample.hpp>

/// What the methods share. The arrays are padded to whole vectors with more options.
struct Pricing {
  Option option(size_t i) const { return {host_spots[i], host_strikes[i], host_years[i]}; }

  clkit::Sample& sample;
  Market market;
  size_t lanes;
  clkit::Buffer<float> spots, strikes, years, calls, puts;
  std::vector<float> host_spots, host_strikes, host_years;
};

/// How long one host thread took for the results that a method is checked against.
struct HostTime {
  clkit::Work work;
  clkit::Timing timing;
};

/// These price the first `count` options.
HostTime add_formula_steps(clkit::Ladder& ladder, const Pricing& pricing, size_t count);
HostTime add_tree_steps(clkit::Ladder& ladder, const Pricing& pricing, size_t count, size_t levels);
void add_monte_carlo_step(clkit::Ladder& ladder, const Pricing& pricing, size_t count, size_t paths);
