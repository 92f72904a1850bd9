// What is to be cut, and from what.
#pragma once

#include <clkit/sample/random.hpp>

#include <string>
#include <vector>

/// A length in billionths of the user's unit. Whole numbers make 0.1 + 0.2 fit in 0.3.
using Length = int64_t;

constexpr double smallest_length = 1e-6, largest_length = 1e6;
constexpr size_t most_parts = 4096;

Length to_length(double units);
double to_units(Length length);
/// "12.5", with no digit lost or added.
std::string describe(Length length);

/// One piece to cut. A row with a count of three gives three of these.
struct Part {
  std::string name;
  Length width, height;
  std::string source;  // "parts.csv:7", for messages
};

struct Job {
  std::vector<Part> parts;
  Length width = 0;  // of the strip
  Length kerf = 0;   // the gap between parts; none is needed at the strip's edges
  bool rotate = false;

  /// Throws InputError, naming the parts that are too wide for the strip.
  void require_fit() const;
  /// No layout is lower than this, in the user's units.
  double lower_bound() const;
};

/// Cuts a square into `count` parts, so that the best layout is known to be as high as it is wide.
std::vector<Part> cut_square(Length side, size_t count, clkit::Random& random);
