#include "model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

/// Chances that add up to 1, of which a few stand out.
std::vector<double> random_chances(size_t count, clkit::Random& random) {
  std::vector<double> chances(count);
  for (double& chance : chances) chance = std::exp(2 * random.normal());
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance /= total;
  return chances;
}

/// Draws from the distribution whose logarithms lie `stride` apart.
class Dice {
 public:
  Dice(const float* logarithms, size_t count, size_t stride) {
    double total = 0;
    for (size_t i = 0; i < count; ++i) limits_.push_back(total += std::exp(logarithms[i * stride]));
  }

  size_t roll(clkit::Random& random) const {
    return std::lower_bound(limits_.begin(), limits_.end(), random.real(0, limits_.back())) - limits_.begin();
  }

 private:
  std::vector<double> limits_;
};

}  // namespace

Model random_model(size_t states, size_t symbols, clkit::Random& random) {
  constexpr double chance_to_stay = 0.8;
  const size_t pitch = clkit::round_up(states, 16);
  const auto table = [&](size_t rows) { return std::vector<float>(rows * pitch, Model::impossible); };
  Model model{states, symbols, pitch, table(1), table(pitch), table(symbols)};

  for (size_t state = 0; state < states; ++state) {
    model.initial[state] = -std::log(states);
    const std::vector<double> moves = random_chances(states, random), emits = random_chances(symbols, random);
    for (size_t to = 0; to < states; ++to) {
      model.transitions[state * pitch + to] =
          std::log((1 - chance_to_stay) * moves[to] + chance_to_stay * (to == state));
    }
    for (size_t symbol = 0; symbol < symbols; ++symbol)
      model.emissions[symbol * pitch + state] = std::log(emits[symbol]);
  }
  return model;
}

Observations observe(const Model& model, size_t sequences, size_t length, clkit::Random& random) {
  const Dice first_state(model.initial.data(), model.states, 1);
  std::vector<Dice> next_state, symbol;
  for (size_t state = 0; state < model.states; ++state) {
    next_state.emplace_back(&model.transitions[state * model.pitch], model.states, 1);
    symbol.emplace_back(&model.emissions[state], model.symbols, model.pitch);
  }

  const size_t count = clkit::element_count({length, sequences});
  Observations seen{sequences, length, std::vector<uint8_t>(count), std::vector<uint32_t>(count)};
  for (size_t i = 0; i < count; ++i) {
    seen.states[i] = (i < sequences ? first_state : next_state[seen.states[i - sequences]]).roll(random);
    seen.symbols[i] = symbol[seen.states[i]].roll(random);
  }
  return seen;
}

std::vector<float> arrivals(const Model& model) {
  std::vector<float> table((model.pitch + 1) * model.pitch);
  for (size_t to = 0; to < model.pitch; ++to) {
    for (size_t from = 0; from < model.pitch; ++from) {
      table[to * model.pitch + from] = model.transitions[from * model.pitch + to];
    }
  }
  return table;
}

std::vector<double> best_scores(const Model& model, const Observations& seen, size_t sequence) {
  std::vector<double> scores(model.initial.begin(), model.initial.begin() + model.states), before, all;
  for (size_t time = 0; time < seen.length; ++time) {
    if (time > 0) {
      before = scores;
      std::fill(scores.begin(), scores.end(), -INFINITY);
      for (size_t from = 0; from < model.states; ++from) {
        for (size_t to = 0; to < model.states; ++to) {
          scores[to] = std::max(scores[to], before[from] + model.transitions[from * model.pitch + to]);
        }
      }
    }
    const size_t symbol = seen.symbols[time * seen.sequences + sequence];
    for (size_t state = 0; state < model.states; ++state)
      scores[state] += model.emissions[symbol * model.pitch + state];
    all.insert(all.end(), scores.begin(), scores.end());
  }
  return all;
}

double path_score(const Model& model, const Observations& seen, size_t sequence,
                  const std::vector<uint32_t>& paths) {
  double score = 0;
  for (size_t i = sequence; i < paths.size(); i += seen.sequences) {
    if (paths[i] >= model.states) return NAN;
    score += i == sequence ? model.initial[paths[i]]
                           : model.transitions[paths[i - seen.sequences] * model.pitch + paths[i]];
    score += model.emissions[seen.symbols[i] * model.pitch + paths[i]];
  }
  return score;
}
