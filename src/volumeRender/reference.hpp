#pragma once

#include "scene.hpp"

/// An exact value, and how far from it a device's sampler may lead.
struct Estimate {
  double value, error;
};

/// The red, green, blue and alpha of the pixels of these rows, from 0 to 255 but not rounded.
std::vector<Estimate> render_on_host(const clkit::Volume& volume, const std::vector<clkit::float4>& colours,
                                     const View& view, const std::vector<size_t>& rows);
