#pragma once

#include <clkit/sample/camera.hpp>
#include <clkit/sample/volume.hpp>

/// The size of hydrogen's wave function in the state n = 5, l = 3, m = 1.
clkit::Volume make_orbital(size_t side);

/// Scales the values to go from 0 to 1, and adds a layer of zeros on every face.
clkit::Volume prepare(const clkit::Volume& volume);

/// Values up to this are transparent.
constexpr float visible_above = 16.0f / 255;

/// For evenly spaced values, the light that a step of one voxel gives off, and in w the share that it
/// absorbs.
std::vector<clkit::float4> make_colour_map(const clkit::Volume& volume);

/// As in render.cl. The camera circles the volume's z axis, which points up.
struct View {
  View(const clkit::Volume& volume, int width, int height, const clkit::Orbit& orbit);

  clkit::float4 eye, corner, right, down;
  clkit::int4 size;
  int32_t width, height;
};
