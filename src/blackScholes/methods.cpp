#include "methods.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace {

/// The price of a put by Monte Carlo, or the total of several.
struct Estimate {
  void operator+=(const Estimate& other) {
    *this = {price + other.price, expected + other.expected, variance + other.variance,
             strikes + other.strikes, std::max(largest_payoff, other.largest_payoff)};
  }

  /// By Bernstein's inequality, a sound estimate strays further with a chance below 2 exp(-22), or 1e-9.
  /// The last term is for the arithmetic.
  double allowed_error(double paths) const {
    constexpr double surprise = 22;
    return std::sqrt(2 * surprise * variance / paths) + surprise / paths * largest_payoff + 1e-5 * strikes;
  }

  double price = 0, expected = 0, variance = 0, strikes = 0, largest_payoff = 0;
};

}  // namespace

HostTime add_formula_steps(clkit::Ladder& ladder, const Pricing& p, size_t count) {
  const clkit::Queue& queue = p.sample.queue();
  const std::vector<size_t> checked = p.sample.spot_checks({count}, 1 << 18);
  std::vector<Prices> expected(checked.size());
  const double start = clkit::now();
  for (size_t i = 0; i < checked.size(); ++i) expected[i] = european_prices(p.market, p.option(checked[i]));
  const HostTime host{clkit::Work().items(checked.size(), "options"), {clkit::now() - start}};

  const auto add = [&](const char* name, size_t lanes, bool fast) {
    const clkit::Kernel formula =
        clkit::Program(queue.device(), "formula.cl", {{"CLKIT_LANES", lanes}, {"FAST", fast}})
            .kernel("formula");
    const size_t items = clkit::divide_up(count, lanes);
    const auto run = [=, &p] {
      queue.run(formula, clkit::cover(items), p.spots, p.strikes, p.years, p.market.rate, p.market.volatility,
                p.calls, p.puts, items);
    };
    // A price is the difference of two terms, each as large as the spot or the strike. The standard allows
    // erfc 16 ulp. It promises nothing for native_ functions, so ask for a tenth of a cent in 100.
    const double relative_error = fast ? 1e-5 : 16 * FLT_EPSILON;
    const auto check = [=, &p] {
      const std::vector<float> calls = queue.download(p.calls), puts = queue.download(p.puts);
      clkit::Comparison comparison;
      for (size_t i = 0; i < checked.size(); ++i) {
        const size_t at = checked[i];
        const double allowed_error = relative_error * (p.host_spots[at] + p.host_strikes[at]);
        comparison.add(at, calls[at], expected[i].call, allowed_error);
        comparison.add(at, puts[at], expected[i].put, allowed_error);
      }
      return comparison;
    };
    ladder.add(name, run).check(check).work(clkit::Work().items(count, "options").bytes(20.0 * count));
  };
  add("formula", 1, false);
  add("formula-fast", p.lanes, true);
  return host;
}

HostTime add_tree_steps(clkit::Ladder& ladder, const Pricing& p, size_t count, size_t levels) {
  const clkit::Queue& queue = p.sample.queue();
  const clkit::Traits& traits = queue.device().traits();
  const double nodes = levels * (levels + 1.0) / 2;
  const std::vector<size_t> checked = p.sample.spot_checks({count}, 1 + 3e7 / nodes);
  std::vector<double> expected(checked.size());
  const double start = clkit::now();
  for (size_t i = 0; i < checked.size(); ++i)
    expected[i] = american_put(p.market, p.option(checked[i]), levels);
  const HostTime host{clkit::Work().items(nodes * checked.size(), "nodes"), {clkit::now() - start}};

  // Each level rounds values that are at most the strike, and the next one only averages those errors.
  const auto check = [=, &p] {
    const std::vector<float> puts = queue.download(p.puts.slice(0, count));
    clkit::Comparison comparison;
    for (size_t i = 0; i < checked.size(); ++i) {
      const size_t at = checked[i];
      comparison.add(at, puts[at], expected[i], (levels + 8) * FLT_EPSILON * p.host_strikes[at]);
    }
    return comparison;
  };

  // A GPU's registers are better spent on levels than on lanes.
  const size_t lanes = traits.cpu ? p.lanes : 1, group = traits.cpu ? 1 : 64, batch = traits.large ? 4 : 2;
  const size_t items = clkit::divide_up(count, lanes);
  const clkit::Buffer<float> rows(
      queue.device(), clkit::element_count({clkit::round_up(items, group), levels + 2 * batch, lanes}));
  const auto add = [&](const char* name, size_t per_pass) {
    // Far from the strike the values dwindle to denormal numbers, which are slow on a CPU.
    const clkit::Kernel tree =
        clkit::Program(queue.device(), "tree.cl",
                       {{"CLKIT_LANES", lanes}, {"PER_PASS", per_pass}, {"BATCH", batch}},
                       "-cl-denorms-are-zero")
            .kernel("tree");
    const auto run = [=, &p] {
      queue.run(tree, clkit::cover(items).groups(group), p.spots, p.strikes, p.years, p.market.rate,
                p.market.volatility, p.puts, items, levels, rows);
    };
    // A node takes a multiplication, two multiply-adds and a maximum.
    ladder.add(name, run).check(check).work(
        clkit::Work().items(nodes * count, "nodes").flops(6 * nodes * count));
  };
  add("tree", 1);
  add("tree-blocked", traits.large ? 32 : 8);
  return host;
}

void add_monte_carlo_step(clkit::Ladder& ladder, const Pricing& p, size_t count, size_t wanted_paths) {
  const clkit::Queue& queue = p.sample.queue();
  const size_t lanes = queue.device().traits().cpu ? p.lanes : 1,
               group = queue.device().traits().cpu ? 1 : 64;
  // Few enough rounds that a work-item's float sum keeps its digits.
  const size_t items = clkit::round_up(clkit::divide_up(wanted_paths, 4 * lanes * 256), group);
  const size_t rounds = clkit::divide_up(wanted_paths, 4 * lanes * items);
  const double paths = 4.0 * lanes * items * rounds;
  const clkit::Buffer<float> means = p.sample.output<float>(clkit::element_count({count, items}));
  const clkit::Kernel kernel =
      clkit::Program(queue.device(), "monte_carlo.cl", {{"CLKIT_LANES", lanes}}).kernel("monte_carlo");

  const auto run = [=, &p] {
    queue.run(kernel, clkit::Range{items, count}.groups(group), p.spots, p.strikes, p.years, p.market.rate,
              p.market.volatility, means, rounds, p.sample.seed());
  };
  const auto check = [=, &p] {
    const std::vector<float> got = queue.download(means);
    clkit::Comparison comparison;
    Estimate all;  // the options' errors are independent, so their total shows a far smaller bias
    for (size_t i = 0; i < count; ++i) {
      const Option option = p.option(i);
      Estimate own{0, european_prices(p.market, option).put, put_variance(p.market, option), option.strike,
                   option.strike};
      for (size_t item = 0; item < items; ++item) own.price += got[i * items + item] / items;
      comparison.add(i, own.price, own.expected, own.allowed_error(paths));
      all += own;
    }
    comparison.add(count, all.price, all.expected, all.allowed_error(paths));
    return comparison;
  };
  ladder.add("monte-carlo", run).check(check).work(clkit::Work().items(paths * count, "paths"));
}
