#pragma once

#include <harness/values.hpp>

#include <numeric>

/// The sum of the values, which wraps around.
struct Sum : bench::RandomValues {
  using RandomValues::RandomValues;

  clkit::Verdict verify(const bench::Words& result) const { return clkit::compare(result, expected); }

  bench::Words expected{std::accumulate(values.begin(), values.end(), uint32_t{0})};
};
