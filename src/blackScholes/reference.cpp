#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace {

double normal_below(double x) { return std::erfc(-x * M_SQRT1_2) / 2; }

/// The terms that the closed forms share.
struct Terms {
  Terms(const Market& market, const Option& option)
      : strike(option.strike * std::exp(-market.rate * option.years)),
        spread(market.volatility * std::sqrt(option.years)),
        d1(std::log(option.spot / strike) / spread + spread / 2),
        d2(d1 - spread) {}

  double strike;  // discounted
  double spread, d1, d2;
};

}  // namespace

Prices european_prices(const Market& market, const Option& option) {
  const Terms t(market, option);
  const double n1 = normal_below(t.d1), n2 = normal_below(t.d2);
  return {option.spot * n1 - t.strike * n2, t.strike * (1 - n2) - option.spot * (1 - n1)};
}

double put_variance(const Market& market, const Option& option) {
  const Terms t(market, option);
  const double mean = european_prices(market, option).put;
  const double mean_square =
      t.strike * t.strike * normal_below(-t.d2) - 2 * t.strike * option.spot * normal_below(-t.d1) +
      option.spot * option.spot * std::exp(t.spread * t.spread) * normal_below(-t.d1 - t.spread);
  return std::max(mean_square - mean * mean, 0.0);
}

double american_put(const Market& market, const Option& option, size_t levels) {
  const double step_years = option.years / levels;
  const double up = std::exp(market.volatility * std::sqrt(step_years)),
               growth = std::exp(market.rate * step_years);
  const double up_chance = (growth - 1 / up) / (up - 1 / up);
  const double up_weight = up_chance / growth, down_weight = (1 - up_chance) / growth;

  // What exercise pays after k - levels more moves up than down.
  std::vector<double> exercise(2 * levels + 1), values(levels + 1);
  for (size_t k = 0; k <= 2 * levels; ++k)
    exercise[k] = option.strike - option.spot * std::pow(up, 1.0 * k - levels);

  for (size_t j = 0; j <= levels; ++j) values[j] = std::max(exercise[2 * j], 0.0);
  for (size_t level = levels; level-- > 0;) {
    for (size_t j = 0; j <= level; ++j) {
      values[j] =
          std::max(up_weight * values[j + 1] + down_weight * values[j], exercise[levels - level + 2 * j]);
    }
  }
  return values[0];
}
