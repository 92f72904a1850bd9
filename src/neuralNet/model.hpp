#pragma once

#include "dataset.hpp"

/// A multilayer perceptron on the host: all that is needed to predict.
struct Model {
  static constexpr size_t most_classes = 4096, most_layers = 32, most_weights = 1 << 27;

  size_t layers() const { return widths.size() - 1; }
  /// Where a layer's matrix starts. It has a row for each input and a last row of biases.
  size_t first_weight(size_t layer) const;
  size_t weight_count() const { return first_weight(layers()); }
  bool is_within_limits() const;

  std::vector<size_t> widths;        // the features, each hidden layer, the classes
  std::vector<int64_t> labels;       // of the classes, rising
  std::vector<float> means, scales;  // the network sees (feature - mean) * scale
  std::vector<float> weights;
};

/// Each label once, rising.
std::vector<int64_t> distinct(std::vector<int64_t> labels);

/// With random weights. The features are standardised by the training rows alone.
Model untrained_model(const Dataset& data, const Rows& training, const std::vector<size_t>& hidden,
                      clkit::Random& random);

/// The class of each row. A row whose label the model lacks, or that has none, gets the number of classes.
std::vector<uint32_t> classes_of(const Dataset& data, const Model& model);
