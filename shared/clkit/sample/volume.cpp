#include <clkit/sample/volume.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cmath>

namespace clkit {

Volume::Volume(size_t width, size_t height, size_t depth) : width(width), height(height), depth(depth) {
  if (std::min({width, height, depth}) < 2 || 1.0 * width * height * depth > max_voxels) {
    throw InputError(concat("a volume has at least 2 voxels a side, and at most ", max_voxels,
                            " in all, not ", describe(*this)));
  }
  values.resize(width * height * depth);
}

Volume Volume::load(const std::string& path) {
  const NpyFile file(path, /*table_axes*/ 3);
  const Shape& shape = file.shape();
  if (shape.size() != 3)
    throw InputError(concat(path, ": a volume has three axes, but its shape is ", describe(shape)));

  Volume volume(shape[2], shape[1], shape[0]);
  volume.values = file.read<float>();
  // Beyond this, the difference of two values could overflow.
  const auto unfit = std::find_if(volume.values.begin(), volume.values.end(),
                                  [](float value) { return !(std::fabs(value) < 1e37f); });
  if (unfit != volume.values.end())
    throw InputError(concat(path, ": element ", unfit - volume.values.begin(), " is ", *unfit,
                            "; a volume's values must be finite, and below 1e37 in size"));
  return volume;
}

std::string describe(const Volume& volume) {
  return concat(volume.width, "x", volume.height, "x", volume.depth, " voxels");
}

}  // namespace clkit
