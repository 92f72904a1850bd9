// The device's results, against a plain forward pass on the host in double precision.
#pragma once

#include "network.hpp"

#include <clkit/sample/comparison.hpp>

/// Nudges a seeded sample of each layer's weights and biases, and compares the change in the loss of
/// a few of `rows` with what back-propagation says. The network must still hold the model's weights.
clkit::Verdict check_gradients(Network& network, const Model& model, const Dataset& data, Rows rows);

/// Compares the loss and the guess at these positions of an evaluation of `rows`.
clkit::Verdict check_evaluation(const Evaluation& evaluation, const Model& model, const Dataset& data,
                                const Rows& rows, const std::vector<size_t>& positions);
