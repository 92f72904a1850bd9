#pragma once

#include <harness/values.hpp>

#include <numeric>

/// The sum of the values, which wraps around.
template <class T>
struct Sum : bench::RandomValues<T> {
  using bench::RandomValues<T>::RandomValues;

  clkit::Verdict verify(const std::vector<T>& result) const { return clkit::compare(result, expected); }

  std::vector<T> expected{std::accumulate(this->values.begin(), this->values.end(), T{0})};
};
