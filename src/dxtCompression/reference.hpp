#pragma once

#include <clkit/sample/comparison.hpp>

#include "bc1.hpp"

enum class Fit { range, cluster };

/// The squared error that a plain encoder on the host leaves in these blocks of the picture.
double error_on_host(const clkit::Picture& picture, const std::vector<size_t>& numbers, Fit fit);

/// Many encodings of a block are right, so they cannot be compared bit by bit. Instead, each pixel must
/// have the nearest of its block's colours and be opaque, and the error must be no worse than the host's.
clkit::Verdict judge(const clkit::Picture& picture, const std::vector<size_t>& numbers,
                     const std::vector<Bc1Block>& blocks, double host_error);
