// Checks that need no rank to hold the whole field. Every rank calls them together, with the values
// of its own block after `steps` steps, and all get the same verdict.
#pragma once

#include "field.hpp"

#include <clkit/sample/comparison.hpp>

/// Recomputes the cells at these positions of the block in double precision, each from all that it
/// depends on. The cost grows sevenfold with each step.
clkit::Verdict check_cells(const InitialField& initial, const Block& block, const std::vector<float>& values,
                           const std::vector<size_t>& positions, double rate, size_t steps);

/// A wave that fits the grid keeps its shape and shrinks by a known factor in each step. This
/// measures how much of one the field holds, at the start and now.
clkit::Verdict check_decay(const InitialField& initial, const Block& block, const std::vector<float>& values,
                           double rate, size_t steps);
