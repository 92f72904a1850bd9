#include "scene.hpp"

#include <algorithm>
#include <cmath>

clkit::Volume make_orbital(size_t side) {
  clkit::Volume volume(side, side, side);
  const float step = 44.0f / side, middle = (side - 1) / 2.0f;  // in units of n / 2 Bohr radii
  for (size_t row = 0; row < side * side; ++row) {
    const size_t y = row % side, z = row / side;
    for (size_t x = 0; x < side; ++x) {
      const float across = (x - middle) * step, along = (y - middle) * step, up = (z - middle) * step;
      const float squared = across * across + along * along + up * up, radius = std::sqrt(squared);
      volume.at(x, y, z) = std::fabs(across * (5 * up * up - squared) * (8 - radius)) * std::exp(-radius / 2);
    }
  }
  return volume;
}

clkit::Volume prepare(const clkit::Volume& volume) {
  const auto [least, greatest] = std::minmax_element(volume.values.begin(), volume.values.end());
  const double scale = *greatest > *least ? 1 / (1.0 * *greatest - *least) : 0;
  clkit::Volume prepared(volume.width + 2, volume.height + 2, volume.depth + 2);
  for (size_t z = 0; z < volume.depth; ++z) {
    for (size_t y = 0; y < volume.height; ++y) {
      for (size_t x = 0; x < volume.width; ++x)
        prepared.at(x + 1, y + 1, z + 1) = (1.0 * volume.at(x, y, z) - *least) * scale;
    }
  }
  return prepared;
}

std::vector<clkit::float4> make_colour_map(const clkit::Volume& volume) {
  constexpr float stops[][3] = {{0.05f, 0.1f, 0.9f}, {0.1f, 0.75f, 1.1f}, {1.3f, 0.2f, 0.8f},
                                {2.2f, 0.8f, 0.15f}, {3, 2.2f, 0.6f},     {4, 4, 3}};
  const float voxel = 1.0f / std::max({volume.width, volume.height, volume.depth});
  std::vector<clkit::float4> colours(256);
  for (size_t entry = 0; entry < colours.size(); ++entry) {
    const float value = std::max(entry / 255.0f - visible_above, 0.0f), place = 5 * value;
    const int stop = static_cast<int>(place);
    // The density rises with the value, in waves that show as nested shells.
    const float shells = 1 - 0.85f * std::cos(2 * M_PI * 6 * value);
    const float opacity = 1 - std::exp(-voxel * 5 * std::sqrt(value) * shells);
    const auto light = [&](int channel) {
      return opacity *
             (stops[stop][channel] + (place - stop) * (stops[stop + 1][channel] - stops[stop][channel]));
    };
    colours[entry] = {light(0), light(1), light(2), opacity};
  }
  return colours;
}

View::View(const clkit::Volume& volume, int width, int height, const clkit::Orbit& orbit)
    : size{static_cast<int>(volume.width), static_cast<int>(volume.height), static_cast<int>(volume.depth),
           1},
      width(width),
      height(height) {
  const float sine = std::sin(orbit.turn), cosine = std::cos(orbit.turn);
  const float level = std::cos(orbit.rise), tilt = std::sin(orbit.rise);
  const float distance = 1.5f * std::hypot(size.x, size.y, size.z), pixel = 0.46f / height / orbit.zoom;
  const clkit::float3 forward{-sine * level, cosine * level, -tilt};

  eye = {(size.x - 1) / 2.0f - distance * forward.x, (size.y - 1) / 2.0f - distance * forward.y,
         (size.z - 1) / 2.0f - distance * forward.z, 0};
  right = {pixel * cosine, pixel * sine, 0, 0};
  down = {pixel * sine * tilt, -pixel * cosine * tilt, -pixel * level, 0};
  const float left = (1 - width) / 2.0f, top = (1 - height) / 2.0f;
  corner = {forward.x + left * right.x + top * down.x, forward.y + left * right.y + top * down.y,
            forward.z + top * down.z, 0};
}
