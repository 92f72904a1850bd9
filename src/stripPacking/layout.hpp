#pragma once

#include "job.hpp"

#include <clkit/sample/comparison.hpp>

/// Where a part lies: x runs across the strip and y along it. The sizes are as placed, so swapped if turned.
struct Placement {
  size_t part;
  Length x, y, width, height;
};

using Layout = std::vector<Placement>;

Length height_of(const Layout& layout);

/// Whether each part lies once on the strip, at its own size, and at least the kerf from every other.
clkit::Verdict verify(const Job& job, const Layout& layout);
