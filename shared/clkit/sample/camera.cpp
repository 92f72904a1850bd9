#include <clkit/sample/camera.hpp>

#include <algorithm>
#include <cmath>

namespace clkit {
namespace {

constexpr float pi = 3.14159265f;

double magnification(const Input& input) { return std::pow(1.25, input.zoom); }

}  // namespace

void Pan::follow(const Input& input) {
  if (input.reset) *this = {};
  const double next_size = std::clamp(size / magnification(input), 1e-7, 4.0);
  left += (size - next_size) * input.pointer.x - size * input.drag.x;
  top += (size - next_size) * input.pointer.y - size * input.drag.y;
  size = next_size;
}

void Orbit::follow(const Input& input) {
  magnify(input);
  turn = std::remainder(turn - 2 * pi * input.drag.x, 2 * pi);
  rise = std::clamp(rise + pi * input.drag.y, -pi / 2, pi / 2);
}

void Orbit::magnify(const Input& input) {
  if (input.reset) *this = Orbit(first_.x, first_.y);
  zoom = std::clamp(zoom * magnification(input), 0.25, 16.0);
}

Camera Orbit::camera(float3 middle, float span, size_t width, size_t height) const {
  const float scale = zoom * height / span;
  const auto row = [&](float x, float y, float z, float centre) {
    return float4{scale * x, scale * y, scale * z,
                  centre - scale * (x * middle.x + y * middle.y + z * middle.z)};
  };
  const float sine = std::sin(turn), cosine = std::cos(turn), level = std::cos(rise), tilt = std::sin(rise);
  return {row(cosine, 0, -sine, width / 2.0f),
          row(sine * tilt, -level, cosine * tilt, height / 2.0f),
          row(sine * level, tilt, cosine * level, 0),
          scale,
          static_cast<int32_t>(width),
          static_cast<int32_t>(height)};
}

}  // namespace clkit
