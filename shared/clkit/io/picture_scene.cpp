// The test scene, painted from back to front. Lengths are in heights of the picture, and y grows downwards.

#include <clkit/io/picture.hpp>

#include <algorithm>
#include <cmath>

namespace clkit {
namespace {

struct Colour {
  float red, green, blue;
};

struct Ridge {
  float height, roughness, frequency;
  float tree_height;
  Colour top, foot;
};

struct Balloon {
  float x, y, radius;  // x is in widths of the picture
  Colour stripes[3];
};

constexpr float shore = 0.70f, sun_x = 0.66f, sun_y = 0.43f, sun_radius = 0.065f;
constexpr Colour sky[] = {{24, 38, 104}, {62, 72, 156}, {168, 98, 166}, {250, 134, 112}, {255, 196, 110}};
constexpr Colour glow{255, 214, 130}, sun{255, 250, 222}, water{16, 40, 88}, basket{58, 32, 30};
constexpr Ridge ridges[] = {{0.235f, 0.15f, 3.1f, 0, {126, 78, 146}, {244, 150, 132}},
                            {0.150f, 0.11f, 4.3f, 0, {74, 52, 124}, {176, 104, 144}},
                            {0.075f, 0.06f, 3.7f, 0.018f, {36, 38, 90}, {88, 64, 122}},
                            {0.012f, 0.03f, 2.3f, 0.055f, {8, 28, 42}, {12, 24, 44}}};
constexpr Balloon balloons[] = {{0.52f, 0.15f, 0.036f, {{255, 236, 200}, {60, 190, 110}, {255, 236, 200}}},
                                {0.86f, 0.22f, 0.066f, {{20, 180, 200}, {250, 246, 232}, {24, 96, 200}}},
                                {0.25f, 0.23f, 0.135f, {{236, 44, 60}, {255, 206, 52}, {255, 244, 224}}}};

float saturate(float value) { return std::min(std::max(value, 0.0f), 1.0f); }

Colour mix(Colour from, Colour to, float share) {
  return {from.red + share * (to.red - from.red), from.green + share * (to.green - from.green),
          from.blue + share * (to.blue - from.blue)};
}

/// From 0 to 1, and always the same for one key.
float hashed(uint32_t key) {
  key = (key ^ key >> 15) * 0x2c1b3c6d;
  key = (key ^ key >> 12) * 0x297a2d39;
  return (key >> 8) * 0x1p-24f;
}

/// A jagged line between -1 and 1: straight pieces, with smaller ones on top of them.
float jagged(float x, uint32_t seed) {
  float sum = 0;
  for (uint32_t octave = 0; octave < 8; ++octave, x *= 2.1f) {
    const uint32_t key = 7919 * (8 * seed + octave) + static_cast<uint32_t>(x);
    const float left = hashed(key), right = hashed(key + 1);
    sum += std::ldexp(left + (x - std::floor(x)) * (right - left) - 0.5f, -static_cast<int>(octave));
  }
  return sum;
}

float skyline(const Ridge& ridge, float x) {
  const uint32_t seed = &ridge - ridges + 1;
  const float ground = shore - ridge.height - ridge.roughness * jagged(ridge.frequency * x, seed);
  if (ridge.tree_height == 0) return ground;
  const float tree = 3.2f * x / ridge.tree_height;
  const float cone = 1 - std::fabs(2 * (tree - std::floor(tree)) - 1);
  return ground - ridge.tree_height * cone * (0.35f + 0.65f * hashed(static_cast<uint32_t>(tree) + 99));
}

class Painter {
 public:
  explicit Painter(Picture& picture) : picture_(picture), pixel_(1.0f / picture.height), row_(picture.width) {
    for (const Ridge& ridge : ridges) {
      for (size_t edge = 0; edge <= picture.width; ++edge) skylines_.push_back(skyline(ridge, edge * pixel_));
    }
  }

  void paint_row(size_t row) {
    const float y = (row + 0.5f) * pixel_;
    if (y > shore) {
      reflect(y);
    } else {
      paint_sky(y);
      for (const Ridge& ridge : ridges) paint_ridge(ridge, y);
      for (const Balloon& balloon : balloons) paint_balloon(balloon, y);
    }
    uint8_t* values = &picture_.values[row * picture_.row_size()];
    for (const Colour& colour : row_) {
      for (const float value : {colour.red, colour.green, colour.blue}) *values++ = static_cast<int>(value);
    }
  }

 private:
  /// How much of a pixel is covered when its centre lies this far inside a shape.
  float coverage(float depth) const { return saturate(depth * picture_.height + 0.5f); }
  float from_centre(size_t column, float centre) const {
    return (column + 0.5f - centre * row_.size()) * pixel_;
  }

  void paint_sky(float y) {
    const float band = std::min(y / 0.14f, 3.999f);
    const int above = static_cast<int>(band);
    const Colour background = mix(sky[above], sky[above + 1], band - above);
    for (size_t column = 0; column < row_.size(); ++column) {
      const float x = from_centre(column, sun_x), squared = x * x + (y - sun_y) * (y - sun_y);
      row_[column] = mix(background, glow, 0.016f / (0.016f + squared));
      if (squared < 4 * sun_radius * sun_radius)
        row_[column] = mix(row_[column], sun, coverage(sun_radius - std::sqrt(squared)));
    }
  }

  void paint_ridge(const Ridge& ridge, float y) {
    const float peak = shore - ridge.height - ridge.roughness - ridge.tree_height;
    if (y < peak) return;
    const Colour colour = mix(ridge.top, ridge.foot, saturate(1 - (shore - y) / (ridge.height + 0.04f)));
    const float* edges = &skylines_[(&ridge - ridges) * (row_.size() + 1)];
    for (size_t column = 0; column < row_.size(); ++column) {
      const float left = edges[column], right = edges[column + 1];
      const float covered = (y - (left + right) / 2) / (pixel_ + std::fabs(right - left)) + 0.5f;
      if (covered > 0) row_[column] = covered >= 1 ? colour : mix(row_[column], colour, covered);
    }
  }

  /// A sphere on a cone, with a basket on two ropes. u and v are in radii from the sphere's centre.
  void paint_balloon(const Balloon& balloon, float y) {
    const float v = (y - balloon.y) / balloon.radius;
    if (v < -1 || v > 1.75f) return;
    const float half_width = v < 0.6f ? std::sqrt(1 - v * v) : std::max(1.25f - 0.75f * v, 0.1f);
    for (size_t column = 0; column < row_.size(); ++column) {
      const float u = from_centre(column, balloon.x) / balloon.radius;
      if (std::fabs(u) > 1.1f) continue;
      const auto cover = [&](Colour colour, float depth) {
        row_[column] = mix(row_[column], colour, coverage(depth * balloon.radius));
      };
      if (v > 1.3f && v < 1.6f) cover(basket, 0.012f - std::fabs(std::fabs(u) - half_width + 0.02f));
      cover(basket, std::min({0.12f - std::fabs(u), v - 1.55f, 1.72f - v}));
      const float depth = v < 0.6f ? 1 - std::hypot(u, v) : 0.8f * (half_width - std::fabs(u));
      cover(cloth(balloon, u / (half_width + 1e-6f), half_width), std::min(depth, 1.38f - v));
    }
  }

  /// `side` goes from -1 at the left edge to 1 at the right, where the sun is.
  Colour cloth(const Balloon& balloon, float side, float half_width) const {
    constexpr float stripes_per_radian = 3.5f;
    const float angle = std::asin(std::clamp(side, -1.0f, 1.0f)), stripe = stripes_per_radian * angle + 9;
    const float stripe_width = balloon.radius * half_width * std::cos(angle) / stripes_per_radian;
    const int seam = std::lround(stripe);
    const Colour colour = mix(balloon.stripes[(seam - 1) % 3], balloon.stripes[seam % 3],
                              coverage((stripe - seam) * stripe_width));
    return mix({40, 20, 70}, colour, 0.68f + 0.32f * std::cos(1.3f * angle - 0.6f));
  }

  /// The lake shows the rows above the shore, shifted by ripples that grow towards the viewer.
  void reflect(float y) {
    const float depth = y - shore, phase = 9 / (depth + 0.07f);
    const float ripple = std::sin(3 * phase) + 0.6f * std::sin(7.3f * phase);
    const ptrdiff_t shift = std::lround(0.035f * depth * ripple / pixel_);
    const ptrdiff_t mirrored = static_cast<ptrdiff_t>((shore - 1.25f * depth) / pixel_ - 0.5f);
    for (size_t column = 0; column < row_.size(); ++column) {
      const auto seen = [&](size_t channel) -> float {
        return picture_.at(column + shift, mirrored, channel);
      };
      row_[column] = mix({seen(0), seen(1), seen(2)}, water, 0.14f + depth * (0.6f + 0.12f * ripple));
    }
  }

  Picture& picture_;
  float pixel_;
  std::vector<Colour> row_;
  std::vector<float> skylines_;  // each ridge's, at the edges of the columns
};

}  // namespace

Picture test_scene(size_t width, size_t height) {
  Picture picture(width, height, 3);
  Painter painter(picture);
  for (size_t row = 0; row < height; ++row) painter.paint_row(row);
  return picture;
}

Picture test_scene(size_t width) { return test_scene(width, width - width / 3); }

}  // namespace clkit
