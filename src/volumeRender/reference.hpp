#pragma once

#include "scene.hpp"

/// The red, green, blue and alpha of the pixels of these rows, from 0 to 255 but not rounded.
std::vector<double> render_on_host(const clkit::Volume& volume, const std::vector<clkit::float4>& colours,
                                   const View& view, const std::vector<size_t>& rows);
