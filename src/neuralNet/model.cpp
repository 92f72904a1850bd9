#include "model.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

using clkit::concat;
using clkit::InputError;

namespace {

void standardise(Model& model, const Dataset& data, const Rows& training) {
  // Sums of differences from one row keep their digits when a feature is far from 0.
  const float* base = data.row(training[0]);
  std::vector<double> sums(data.features), squares(data.features);
  for (const uint32_t row : training) {
    for (size_t i = 0; i < data.features; ++i) {
      const double difference = 1.0 * data.row(row)[i] - base[i];
      sums[i] += difference;
      squares[i] += difference * difference;
    }
  }
  for (size_t i = 0; i < data.features; ++i) {
    const double mean = sums[i] / training.size(),
                 deviation = std::sqrt(squares[i] / training.size() - mean * mean);
    model.means.push_back(base[i] + mean);
    model.scales.push_back(deviation > FLT_MIN ? 1 / deviation : 0);
  }
}

}  // namespace

size_t Model::first_weight(size_t layer) const {
  size_t first = 0;
  for (size_t i = 0; i < layer; ++i) first += (widths[i] + 1) * widths[i + 1];
  return first;
}

bool Model::is_within_limits() const {
  double count = 0;
  for (size_t i = 0; i < layers(); ++i) count += (widths[i] + 1.0) * widths[i + 1];
  return layers() <= most_layers && count <= most_weights && !std::count(widths.begin(), widths.end(), 0);
}

std::vector<int64_t> distinct(std::vector<int64_t> labels) {
  std::sort(labels.begin(), labels.end());
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  return labels;
}

Model untrained_model(const Dataset& data, const Rows& training, const std::vector<size_t>& hidden,
                      clkit::Random& random) {
  Model model;
  model.labels = distinct(data.labels);
  model.widths = hidden;
  model.widths.insert(model.widths.begin(), data.features);
  model.widths.push_back(model.labels.size());
  if (!model.is_within_limits())
    throw InputError(concat("--hidden: a network may have at most ", Model::most_layers, " layers and ",
                            Model::most_weights, " weights"));
  standardise(model, data, training);

  // This spread keeps the size of the signal from layer to layer (He and others, 2015).
  for (size_t layer = 0; layer < model.layers(); ++layer) {
    const double deviation = std::sqrt(2.0 / (model.widths[layer] + 1));
    while (model.weights.size() < model.first_weight(layer + 1))
      model.weights.push_back(deviation * random.normal());
  }
  return model;
}

std::vector<uint32_t> classes_of(const Dataset& data, const Model& model) {
  std::vector<uint32_t> classes(data.rows, model.labels.size());
  for (size_t row = 0; row < data.labels.size(); ++row) {
    const auto [found, after] = std::equal_range(model.labels.begin(), model.labels.end(), data.labels[row]);
    if (found != after) classes[row] = found - model.labels.begin();
  }
  return classes;
}
