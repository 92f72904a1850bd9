#include "methods.hpp"

#include <cmath>

namespace {

constexpr float most_years = 5;

/// With too few levels the chance of a move up exceeds 1. With too many the outermost prices overflow a
/// float.
void require_sound_tree(const Market& market, size_t levels) {
  constexpr double largest_exponent = 75;
  const double fewest = std::ceil(most_years * std::pow(market.rate / market.volatility, 2));
  const double most = std::floor(std::pow(largest_exponent / market.volatility, 2) / most_years);
  if (levels < fewest || levels > most) {
    throw clkit::InputError(clkit::concat(
        "--levels=", levels, ": at this rate and volatility it must be from ", fewest, " to ", most));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  // Options
  Market market;
  size_t levels = 0, paths = 0;
  clkit::Sample sample(
      argc, argv, "Prices options by the closed form, on a binomial tree, and by Monte Carlo.",
      {clkit::option("rate", market.rate, "the interest rate, a year").between(0, 0.1),
       clkit::option("volatility", market.volatility, "of the price, over a year").between(0.05, 1),
       clkit::option("levels", levels, "of the tree; 0 suits the device").between(0, 1e6),
       clkit::option("paths", paths, "for each option, in Monte Carlo; 0 suits the device").between(0, 1e9)});
  const clkit::Queue& queue = sample.queue();
  if (levels == 0) levels = sample.suited({37, 256, 512});
  if (paths == 0) paths = sample.suited({1000, 1 << 16, 1 << 20});
  require_sound_tree(market, levels);

  // The slower methods price fewer of the options.
  const size_t n = sample.size({1001, 1 << 22, 1 << 24});
  const size_t on_tree = clkit::divide_up(n, sample.suited({32, 1024, 64}));
  const size_t simulated = clkit::divide_up(n, sample.suited({256, 1 << 15, 1 << 14}));
  sample.print(n, " options by the formula, ", on_tree, " on trees of ", levels, " levels, and ", simulated,
               " by ", paths, " paths each.");

  // Data
  const size_t lanes = sample.device().traits().vector_bytes / sizeof(float),
               padded = clkit::round_up(n, lanes);
  std::vector<float> spots = sample.random().uniform<float>(padded, 70, 130);
  std::vector<float> strikes = sample.random().uniform<float>(padded, 70, 130);
  std::vector<float> years = sample.random().uniform<float>(padded, 0.25f, most_years);
  const Pricing pricing{sample,
                        market,
                        lanes,
                        queue.upload(spots),
                        queue.upload(strikes),
                        queue.upload(years),
                        {sample.device(), padded},
                        {sample.device(), padded},
                        std::move(spots),
                        std::move(strikes),
                        std::move(years)};

  // Kernels
  clkit::Ladder ladder(sample);
  const HostTime formula = add_formula_steps(ladder, pricing, n);
  const HostTime tree = add_tree_steps(ladder, pricing, on_tree, levels);
  add_monte_carlo_step(ladder, pricing, simulated, paths);

  // Check and timing
  ladder.check({pricing.calls, pricing.puts});
  sample.report("host, checked formulas", formula.work, formula.timing);
  sample.report("host, checked trees", tree.work, tree.timing);
  ladder.time();
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
