#pragma once

#include <clkit/sample/random.hpp>

#include <string>

/// Row numbers.
using Rows = std::vector<uint32_t>;

struct Dataset {
  size_t rows = 0, features = 0;
  std::vector<float> values;
  std::vector<int64_t> labels;  // any whole numbers; empty if they are not known

  const float* row(size_t index) const { return &values[index * features]; }
};

/// The first axis of `input` counts the examples, and the others are flattened. `labels` may be "",
/// or hold a number for each example, or one-hot rows. Throws InputError with the file and the cause.
Dataset load_dataset(const std::string& input, const std::string& labels);

/// Pictures of the ten seven-segment digits, leaning and shifted at random, in noise.
Dataset draw_digits(size_t count, size_t side, clkit::Random& random);

struct Split {
  Rows training, held_out;
};

/// Holds out a random share of the rows: at least one, and never all.
Split split_rows(size_t rows, double share, clkit::Random& random);
