#pragma once

#include <clkit/sample/viewer.hpp>

/// The square of the softening length.
constexpr float softening = 0.0025f;

/// Two disc galaxies about to pass close by each other. Even bodies belong to one and odd to the other.
/// The last two are the heavy cores. The masses add up to at most 1.
struct Galaxies {
  Galaxies(size_t count, clkit::Random& random);

  std::vector<clkit::float4> bodies, velocities;
};

/// Draws the bodies on the device. An Orbit starts above the plane in which the galaxies meet.
class Sky {
 public:
  explicit Sky(const clkit::Queue& queue);
  clkit::Pixels draw(const clkit::Buffer<clkit::float4>& bodies, const clkit::Orbit& orbit) const;

 private:
  static constexpr size_t width = 960, height = 640;

  clkit::Queue queue_;
  clkit::Program program_;
  clkit::Buffer<uint32_t> light_, pixels_;
};
