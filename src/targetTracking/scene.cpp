#include "scene.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/sample/random.hpp>

#include <algorithm>

namespace {

constexpr double frames_for_a_lap = 240;
constexpr double noise_deviation = 6;  // grey levels
constexpr size_t noise_offsets = 1 << 16, smallest_width = 64;
constexpr double pillar_left = 0.47, pillar_width = 0.06;  // of the frame's width

/// Stripes and spots, at a point from -1 to 1 each way.
double ball_colour(double u, double v, size_t channel) {
  const double pattern =
      std::sin(7 * u + 3 * std::sin(4 * v) + 1.3 * channel) + std::sin(9 * v - 5 * u * u + 0.6 * channel);
  return 140 + 100 * std::clamp(2 * pattern, -1.0, 1.0);
}

clkit::Picture landscape(size_t width) {
  if (width < smallest_width)
    throw clkit::InputError(clkit::concat("--size: the scene needs a width of at least ", smallest_width));
  return clkit::test_scene(width, width * 9 / 16);
}

}  // namespace

Scene::Scene(size_t width, size_t frames, uint64_t seed)
    : background_(landscape(width)),
      frames_(frames),
      seed_(seed),
      noise_(noise_offsets + background_.row_size()) {
  clkit::Random random(seed);
  for (float& value : noise_) value = noise_deviation * random.normal();
}

Box Scene::truth(size_t index) const {
  const double angle = 2 * M_PI * index / frames_for_a_lap;
  const double side = std::max(12.0, 0.05 * background_.width) * (1 + 0.2 * std::sin(2 * angle));
  return Box::around(background_.width * (0.5 - 0.38 * std::cos(angle)),
                     background_.height * (0.5 + 0.3 * std::sin(2 * angle)), side, side);
}

std::optional<clkit::Picture> Scene::next() {
  if (done_ == frames_) return std::nullopt;
  const size_t index = done_++;
  clkit::Picture picture = background_;
  draw_ball(truth(index), picture);
  draw_pillar(picture);
  expose(index, picture);
  return picture;
}

void Scene::draw_ball(const Box& box, clkit::Picture& picture) const {
  const double radius = box.width / 2;
  for (size_t y = std::max(box.y, 0.0); y < std::min<double>(box.y + box.height, picture.height); ++y) {
    for (size_t x = std::max(box.x, 0.0); x < std::min<double>(box.x + box.width, picture.width); ++x) {
      const double u = (x + 0.5 - box.centre_x()) / radius, v = (y + 0.5 - box.centre_y()) / radius;
      const double cover = std::clamp((1 - std::hypot(u, v)) * radius, 0.0, 1.0);
      uint8_t* pixel = &picture.values[y * picture.row_size() + 3 * x];
      for (size_t channel = 0; channel < 3; ++channel)
        pixel[channel] += cover * (ball_colour(u, v, channel) - pixel[channel]);
    }
  }
}

void Scene::draw_pillar(clkit::Picture& picture) const {
  const size_t left = pillar_left * picture.width, width = pillar_width * picture.width;
  for (size_t x = 0; x < width; ++x) {
    const uint8_t grey = 110 + 60 * std::sin(M_PI * x / width) + 14 * std::sin(40.0 * x / width);
    for (size_t y = 0; y < picture.height; ++y)
      std::fill_n(&picture.values[y * picture.row_size() + 3 * (left + x)], 3, grey);
  }
}

void Scene::expose(size_t index, clkit::Picture& picture) const {
  clkit::Random random(seed_ + index);
  const double flicker = random.real(0.85, 1.15);
  std::vector<float> gains(picture.row_size());
  for (size_t i = 0; i < gains.size(); ++i)
    gains[i] = flicker * (1 - 0.65 * std::clamp(20.0 * i / gains.size() - 14, 0.0, 1.0));

  for (size_t y = 0; y < picture.height; ++y) {
    uint8_t* row = &picture.values[y * gains.size()];
    const float* noise = &noise_[random.below(noise_offsets)];
    for (size_t i = 0; i < gains.size(); ++i)
      row[i] = std::clamp(static_cast<int>(row[i] * gains[i] + noise[i]), 0, 255);
  }
}
