#pragma once

#include <clkit/sample/pictures.hpp>

/// The square of the softening length.
constexpr float softening = 0.0025f;

/// Two disc galaxies about to pass close by each other. Even bodies belong to one and odd to the other.
/// The last two are the heavy cores. The masses add up to at most 1.
struct Galaxies {
  Galaxies(size_t count, clkit::Random& random);

  std::vector<clkit::float4> bodies, velocities;
};

/// Seen from above the plane of their orbit.
clkit::Picture draw(const std::vector<clkit::float4>& bodies);
