#include "reference.hpp"

#include <clkit/base/shape.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

using Pixels = std::array<Colour, 16>;
using Point = std::array<double, 3>;

Pixels pixels_of(const clkit::Picture& picture, size_t block) {
  const size_t across = clkit::divide_up(picture.width, 4);
  Pixels pixels;
  for (size_t i = 0; i < 16; ++i) {
    for (size_t channel = 0; channel < 3; ++channel)
      pixels[i][channel] = picture.at(block % across * 4 + i % 4, block / across * 4 + i / 4, channel);
  }
  return pixels;
}

template <class Vector>
double dot(const Vector& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class Vector>
Point add_scaled(const Point& a, double factor, const Vector& b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

int squared_distance(const Colour& a, const Colour& b) {
  return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

/// Equal endpoints make the fourth colour transparent, and so do those in the wrong order.
int opaque_colours(uint32_t endpoints) { return (endpoints & 0xffff) > endpoints >> 16 ? 4 : 3; }

int least_error(const Pixels& pixels, uint32_t endpoints) {
  const std::array<Colour, 4> palette = palette_of(endpoints);
  int error = 0;
  for (const Colour& pixel : pixels) {
    int least = squared_distance(pixel, palette[0]);
    for (int index = 1; index < opaque_colours(endpoints); ++index)
      least = std::min(least, squared_distance(pixel, palette[index]));
    error += least;
  }
  return error;
}

/// Rounds a channel of an endpoint to its code, in its place among the 16 bits. A bias of -0.5 or 0.5
/// rounds down or up.
uint32_t field(const Point& colour, int channel, double bias) {
  const double largest = channel == 1 ? 63 : 31;
  const uint32_t code = std::clamp(std::floor(colour[channel] / 255 * largest + 0.5 + bias), 0.0, largest);
  return code << (channel == 0 ? 11 : channel == 1 ? 5 : 0);
}

uint32_t larger_first(uint32_t a, uint32_t b) { return std::max(a, b) | std::min(a, b) << 16; }

uint32_t round_to_nearest(const Point& first, const Point& second) {
  const auto code = [](const Point& colour) {
    return field(colour, 0, 0) | field(colour, 1, 0) | field(colour, 2, 0);
  };
  return larger_first(code(first), code(second));
}

/// Rounds each channel of each endpoint up or down, as best suits pixels at these places on the line.
uint32_t round_to_suit(const Pixels& pixels, const std::array<double, 16>& places, const Point& first,
                       const Point& second) {
  uint32_t both = 0;
  for (int channel = 0; channel < 3; ++channel) {
    std::pair<double, uint32_t> best = {INFINITY, 0};
    for (int choice = 0; choice < 4; ++choice) {
      const uint32_t fields =
          field(first, channel, choice % 2 - 0.5) | field(second, channel, (choice >> 1) - 0.5) << 16;
      const std::array<Colour, 4> ends = palette_of(fields);
      double error = 0;
      for (int i = 0; i < 16; ++i)
        error += std::pow(
            ends[0][channel] + places[i] * (ends[1][channel] - ends[0][channel]) - pixels[i][channel], 2);
      best = std::min(best, {error, fields});
    }
    both |= best.second;
  }
  return larger_first(both & 0xffff, both >> 16);
}

Point principal_axis(const Pixels& pixels, const Point& mean) {
  std::array<Point, 3> covariance{};
  for (const Colour& pixel : pixels) {
    const Point offset = add_scaled(mean, -1, pixel);
    for (int row = 0; row < 3; ++row) covariance[row] = add_scaled(covariance[row], offset[row], offset);
  }
  int widest = 0;
  for (int row = 1; row < 3; ++row) widest = covariance[row][row] > covariance[widest][widest] ? row : widest;

  Point axis = covariance[widest];
  for (int round = 0; round < 4; ++round)
    axis = {dot(covariance[0], axis), dot(covariance[1], axis), dot(covariance[2], axis)};
  return add_scaled({}, 1 / std::sqrt(dot(axis, axis) + 1e-30), axis);
}

/// Solves the normal equations for every split of the sorted pixels into four runs, and keeps the best.
uint32_t cluster_fit(const Pixels& sorted) {
  std::array<Point, 17> before{};
  for (int i = 0; i < 16; ++i) before[i + 1] = add_scaled(before[i], 1, sorted[i]);

  double best = -1;
  std::array<Point, 2> ends{};
  std::array<int, 3> cuts{};
  for (int i = 0; i <= 16; ++i) {
    for (int j = i; j <= 16; ++j) {
      for (int k = j; k <= 16; ++k) {
        // A pixel is alpha * first + beta * second, where alpha is 1, 2/3, 1/3 or 0, and beta is the rest.
        const double alphas = i + (4 * (j - i) + (k - j)) / 9.0,
                     betas = 16 - k + (4 * (k - j) + (j - i)) / 9.0;
        const double mixed = 2 * (k - i) / 9.0, determinant = alphas * betas - mixed * mixed;
        if (determinant < 1e-6) continue;
        const Point by_alpha =
            add_scaled({}, 1 / 3.0, add_scaled(add_scaled(before[i], 1, before[j]), 1, before[k]));
        const Point by_beta = add_scaled(before[16], -1, by_alpha);
        const Point first =
            add_scaled(add_scaled({}, betas / determinant, by_alpha), -mixed / determinant, by_beta);
        const Point second =
            add_scaled(add_scaled({}, alphas / determinant, by_beta), -mixed / determinant, by_alpha);
        const double explained = dot(first, by_alpha) + dot(second, by_beta);
        if (explained <= best) continue;
        best = explained;
        ends = {first, second};
        cuts = {i, j, k};
      }
    }
  }
  std::array<double, 16> places{};
  for (int i = 0; i < 16; ++i) places[i] = ((i >= cuts[0]) + (i >= cuts[1]) + (i >= cuts[2])) / 3.0;
  return round_to_suit(sorted, places, ends[0], ends[1]);
}

int block_error(Pixels pixels, Fit fit) {
  Point mean{};
  for (const Colour& pixel : pixels) mean = add_scaled(mean, 1 / 16.0, pixel);
  const Point axis = principal_axis(pixels, mean);
  std::sort(pixels.begin(), pixels.end(),
            [&](const Colour& a, const Colour& b) { return dot(a, axis) < dot(b, axis); });

  const auto shadow = [&](const Colour& pixel) {
    return add_scaled(mean, dot(pixel, axis) - dot(mean, axis), axis);
  };
  const int error = least_error(pixels, round_to_nearest(shadow(pixels.front()), shadow(pixels.back())));
  if (fit == Fit::range) return error;

  std::array<double, 16> one_cluster{};
  one_cluster.fill(1 / 3.0);
  return std::min({error, least_error(pixels, cluster_fit(pixels)),
                   least_error(pixels, round_to_suit(pixels, one_cluster, mean, mean))});
}

}  // namespace

double error_on_host(const clkit::Picture& picture, const std::vector<size_t>& numbers, Fit fit) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.0, [&](double sum, size_t number) {
    return sum + block_error(pixels_of(picture, number), fit);
  });
}

clkit::Verdict judge(const clkit::Picture& picture, const std::vector<size_t>& numbers,
                     const std::vector<Bc1Block>& blocks, double host_error) {
  double error = 0;
  for (const size_t number : numbers) {
    const Pixels pixels = pixels_of(picture, number);
    const Bc1Block block = blocks[number];
    const std::array<Colour, 4> palette = palette_of(block.x);
    int block_sum = 0;
    for (int i = 0; i < 16; ++i) {
      const int index = block.y >> 2 * i & 3;
      if (index >= opaque_colours(block.x))
        return {false, clkit::concat("block ", number, " has a transparent pixel")};
      block_sum += squared_distance(pixels[i], palette[index]);
    }
    if (block_sum != least_error(pixels, block.x))
      return {false, clkit::concat("block ", number, " has a pixel without its nearest colour")};
    error += block_sum;
  }

  // Near a tie, float and double choose different endpoints. Such differences go both ways, so they grow as
  // the root of the number of blocks. One is about 16 pixels that are half a code off in each channel.
  constexpr double tie_error = 16 * (4 * 4 + 2 * 2 + 4 * 4);
  const double values = 48.0 * numbers.size();
  return {error <= 1.01 * host_error + tie_error * std::sqrt(numbers.size()),
          clkit::format("RMS error %.3f, and the host's is %.3f", std::sqrt(error / values),
                        std::sqrt(host_error / values))};
}
