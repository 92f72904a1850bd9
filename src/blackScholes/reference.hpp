// Prices on the host, in double precision.
#pragma once

#include <cstddef>

struct Market {
  float rate = 0.02f, volatility = 0.3f;  // a year
};

struct Option {
  double spot, strike, years;
};

struct Prices {
  double call, put;
};

Prices european_prices(const Market& market, const Option& option);

/// The variance of a European put's discounted payoff.
double put_variance(const Market& market, const Option& option);

double american_put(const Market& market, const Option& option, size_t levels);
