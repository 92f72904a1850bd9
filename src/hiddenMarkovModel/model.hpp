#pragma once

#include <clkit/sample.hpp>

/// A hidden Markov model, as logarithms of probabilities. Each row is padded to `pitch` states with
/// ones that cannot be reached.
struct Model {
  /// Stands for the logarithm of 0. It is finite, because OpenCL's max() need not take infinities.
  static constexpr float impossible = -1e30f;

  size_t states, symbols, pitch;
  std::vector<float> initial;      // [state]
  std::vector<float> transitions;  // [from][to]
  std::vector<float> emissions;    // [symbol][state]
};

/// Sequences of equal length, stored as [time][sequence].
struct Observations {
  size_t sequences, length;
  std::vector<uint8_t> symbols;
  std::vector<uint32_t> states;  // the hidden ones that gave them
};

/// States tend to last, and each prefers a few symbols.
Model random_model(size_t states, size_t symbols, clkit::Random& random);
Observations observe(const Model& model, size_t sequences, size_t length, clkit::Random& random);

/// [to][from], with a last row of zeros.
std::vector<float> arrivals(const Model& model);

/// [time][state]: the logarithm of the chance of one sequence's symbols so far, together with the best path
/// that ends there. In double precision.
std::vector<double> best_scores(const Model& model, const Observations& seen, size_t sequence);

/// The same for the whole path that `paths` gives. NaN if that names a state that does not exist.
double path_score(const Model& model, const Observations& seen, size_t sequence,
                  const std::vector<uint32_t>& paths);
