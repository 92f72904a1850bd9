// For samples that take a volume: a 3-D array whose axes are z, y and x.
#pragma once

#include <clkit/io/npy.hpp>

namespace clkit {

struct Volume {
  /// With no more voxels than this, an index fits an int.
  static constexpr size_t max_voxels = size_t{1} << 30;

  /// All zeros. Throws InputError for a side below 2, or more than max_voxels.
  Volume(size_t width, size_t height, size_t depth);
  /// A .npy file of any real type. Throws InputError for a value that is NaN, or 1e37 or more in size.
  static Volume load(const std::string& path);

  float& at(size_t x, size_t y, size_t z) { return values[(z * height + y) * width + x]; }
  const float& at(size_t x, size_t y, size_t z) const { return values[(z * height + y) * width + x]; }

  size_t width, height, depth;
  std::vector<float> values;
};

/// "64x64x32 voxels", with the width first.
std::string describe(const Volume& volume);

}  // namespace clkit
