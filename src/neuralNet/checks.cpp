#include "checks.hpp"

#include <algorithm>
#include <cmath>

namespace {

constexpr size_t checked_rows = 5, checked_weights = 12;  // of each layer
constexpr double nudge = 1e-7;        // so small that it hardly ever carries a unit across its kink at 0
constexpr double float_error = 1e-4;  // of the largest value of its kind

std::vector<double> scores_of(const Model& model, const std::vector<double>& weights, const float* features) {
  std::vector<double> units(model.widths[0]);
  for (size_t i = 0; i < units.size(); ++i) units[i] = (1.0 * features[i] - model.means[i]) * model.scales[i];

  for (size_t layer = 0; layer < model.layers(); ++layer) {
    const double* weight = &weights[model.first_weight(layer)];
    std::vector<double> sums(model.widths[layer + 1]);
    units.push_back(1);
    for (const double unit : units) {
      const double signal = layer == 0 ? unit : std::max(unit, 0.0);
      for (double& sum : sums) sum += signal * *weight++;
    }
    units = sums;
  }
  return units;
}

/// Without a known class, the loss of the likeliest one.
double loss_of(const std::vector<double>& scores, size_t truth) {
  const double top = *std::max_element(scores.begin(), scores.end());
  double sum = 0;
  for (const double score : scores) sum += std::exp(score - top);
  return std::log(sum) + (truth < scores.size() ? top - scores[truth] : 0);
}

template <class Iterator>
double largest_magnitude(Iterator begin, Iterator end) {
  const auto [low, high] = std::minmax_element(begin, end);
  return std::max(-*low, *high);
}

}  // namespace

clkit::Verdict check_gradients(Network& network, const Model& model, const Dataset& data, Rows rows) {
  rows.resize(std::min({rows.size(), checked_rows, network.batch_size()}));
  network.backward(network.forward(network.queue().upload(rows), 0));
  const std::vector<float> gradients = network.queue().download(network.gradients());

  const std::vector<uint32_t> classes = classes_of(data, model);
  std::vector<double> weights(model.weights.begin(), model.weights.end());
  const auto loss_with = [&](size_t index, double change) {
    weights[index] += change;
    double sum = 0;
    for (const uint32_t row : rows) sum += loss_of(scores_of(model, weights, data.row(row)), classes[row]);
    weights[index] = model.weights[index];
    return sum / rows.size();
  };

  clkit::Comparison comparison;
  clkit::Random random(1);
  for (size_t layer = 0; layer < model.layers(); ++layer) {
    const size_t begin = model.first_weight(layer), end = model.first_weight(layer + 1);
    const double allowed =
        float_error * largest_magnitude(gradients.begin() + begin, gradients.begin() + end) + nudge;
    for (size_t i = 0; i < checked_weights; ++i) {
      const bool is_bias = i % 3 == 0;
      const size_t index = end - 1 - random.below(is_bias ? model.widths[layer + 1] : end - begin);
      comparison.add(index, gradients[index],
                     (loss_with(index, nudge) - loss_with(index, -nudge)) / (2 * nudge), allowed);
    }
  }
  return comparison;
}

clkit::Verdict check_evaluation(const Evaluation& evaluation, const Model& model, const Dataset& data,
                                const Rows& rows, const std::vector<size_t>& positions) {
  const std::vector<uint32_t> classes = classes_of(data, model);
  const std::vector<double> weights(model.weights.begin(), model.weights.end());
  clkit::Comparison comparison;
  for (const size_t position : positions) {
    const size_t row = rows[position], guess = evaluation.guesses[position];
    const std::vector<double> scores = scores_of(model, weights, data.row(row));
    const double allowed = float_error * (1 + largest_magnitude(scores.begin(), scores.end()));
    comparison.add(row, evaluation.losses[position], loss_of(scores, classes[row]), allowed);
    comparison.add(row, guess < scores.size() ? scores[guess] : NAN,
                   *std::max_element(scores.begin(), scores.end()), allowed);
  }
  return comparison;
}
