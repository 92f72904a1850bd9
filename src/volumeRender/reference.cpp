#include "reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace {

using Vector = std::array<double, 3>;

double interpolate(const clkit::Volume& volume, const Vector& position) {
  const size_t x = position[0], y = position[1], z = position[2];
  const auto blend = [](double low, double high, double share) { return low + share * (high - low); };
  const auto line = [&](size_t row, size_t plane) {
    return blend(volume.at(x, row, plane), volume.at(x + 1, row, plane), position[0] - x);
  };
  const auto square = [&](size_t plane) {
    return blend(line(y, plane), line(y + 1, plane), position[1] - y);
  };
  return blend(square(z), square(z + 1), position[2] - z);
}

/// A sampler may keep only 8 bits of its weight along each axis. That matters most at a sharp edge.
double sampler_error(const clkit::Volume& volume, const Vector& position) {
  const size_t x = position[0], y = position[1], z = position[2];
  std::array<float, 8> around;
  for (size_t i = 0; i < around.size(); ++i) around[i] = volume.at(x + i % 2, y + i / 2 % 2, z + i / 4);
  const auto [least, greatest] = std::minmax_element(around.begin(), around.end());
  return 3 * (*greatest - *least) / 256;
}

/// One part of the colour of a value that is known to within `error`.
Estimate look_up(const std::vector<clkit::float4>& colours, float clkit::float4::*part, double value,
                 double error) {
  const auto at = [&](double wanted) {
    const double place = std::clamp(wanted, 0.0, 1.0) * (colours.size() - 1);
    const size_t entry = std::min<size_t>(place, colours.size() - 2);
    return colours[entry].*part + (place - entry) * (colours[entry + 1].*part - colours[entry].*part);
  };
  const double exact = at(value);
  return {exact, std::max(std::fabs(at(value - error) - exact), std::fabs(at(value + error) - exact))};
}

/// From back to front, through the whole sphere around the volume, with nothing skipped.
std::array<Estimate, 3> trace(const clkit::Volume& volume, const std::vector<clkit::float4>& colours,
                              const Vector& eye, const Vector& ray) {
  const Vector last = {volume.width - 1.0, volume.height - 1.0, volume.depth - 1.0};
  const double radius = std::hypot(last[0], last[1], last[2]) / 2,
               length = std::hypot(ray[0], ray[1], ray[2]);
  const double to_centre = std::hypot(last[0] / 2 - eye[0], last[1] / 2 - eye[1], last[2] / 2 - eye[2]);
  const Vector direction = {ray[0] / length, ray[1] / length, ray[2] / length};

  std::array<Estimate, 3> light{};
  for (int distance = to_centre + radius; distance > to_centre - radius; --distance) {
    Vector position;
    bool inside = true;
    for (int axis = 0; axis < 3; ++axis) {
      position[axis] = eye[axis] + distance * direction[axis];
      inside = inside && position[axis] > 0 && position[axis] < last[axis];
    }
    if (!inside) continue;

    const double value = interpolate(volume, position), error = sampler_error(volume, position);
    const Estimate opacity = look_up(colours, &clkit::float4::w, value, error);
    const auto in_front_of = [&](const Estimate& behind, float clkit::float4::*part) {
      const Estimate own = look_up(colours, part, value, error);
      return Estimate{own.value + (1 - opacity.value) * behind.value,
                      own.error + (1 - opacity.value) * behind.error + opacity.error * behind.value};
    };
    light = {in_front_of(light[0], &clkit::float4::x), in_front_of(light[1], &clkit::float4::y),
             in_front_of(light[2], &clkit::float4::z)};
  }
  return light;
}

}  // namespace

std::vector<Estimate> render_on_host(const clkit::Volume& volume, const std::vector<clkit::float4>& colours,
                                     const View& view, const std::vector<size_t>& rows) {
  std::vector<Estimate> values;
  for (const double y : rows) {
    for (int x = 0; x < view.width; ++x) {
      const auto ray = [&](float clkit::float4::*axis) {
        return view.corner.*axis + 1.0 * x * view.right.*axis + y * view.down.*axis;
      };
      const Vector towards = {ray(&clkit::float4::x), ray(&clkit::float4::y), ray(&clkit::float4::z)};
      for (const Estimate& light : trace(volume, colours, {view.eye.x, view.eye.y, view.eye.z}, towards))
        values.push_back({std::min(255 * light.value, 255.0), 255 * light.error});
      values.push_back({255, 0});
    }
  }
  return values;
}
