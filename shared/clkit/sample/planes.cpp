#include <clkit/sample/planes.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clkit {
namespace {

uint8_t nearest_byte(float value) { return value > 0 ? std::lround(std::min(value, 255.0f)) : 0; }

/// The position that a tap reads, when the middle one is at `centre`.
size_t tap_position(size_t centre, size_t tap, size_t taps, size_t length) {
  return centre + taps / 2 < tap ? 0 : std::min(centre + taps / 2 - tap, length - 1);
}

}  // namespace

template <class T>
std::vector<T> Planes::split(const Picture& picture) const {
  std::vector<T> values(size());
  for (size_t row = 0; row < count * height; ++row) {
    const size_t y = row % height, channel = row / height;
    for (size_t x = 0; x < width; ++x) values[row * width + x] = picture.at(x, y, channel);
  }
  return values;
}

template <class T>
Picture Planes::join(const std::vector<T>& values) const {
  Picture picture(picture_width_, picture_height_, count);
  uint8_t* next = picture.values.data();
  for (size_t y = 0; y < picture.height; ++y) {
    for (size_t x = 0; x < picture.width; ++x) {
      for (size_t channel = 0; channel < count; ++channel)
        *next++ = nearest_byte(values[(channel * height + y) * width + x]);
    }
  }
  return picture;
}

template std::vector<uint8_t> Planes::split(const Picture&) const;
template std::vector<float> Planes::split(const Picture&) const;
template Picture Planes::join(const std::vector<uint8_t>&) const;
template Picture Planes::join(const std::vector<float>&) const;

std::vector<double> Planes::convolve_rows(const std::vector<float>& values,
                                          const std::vector<double>& weights,
                                          const std::vector<size_t>& rows) const {
  const size_t taps = weights.size();
  std::vector<double> results;
  for (const size_t row : rows) {
    const size_t y = row % height;
    std::vector<double> column_sums(width);
    for (size_t tap = 0; tap < taps; ++tap) {
      const float* source = &values[(row - y + tap_position(y, tap, taps, height)) * width];
      for (size_t x = 0; x < width; ++x) column_sums[x] += weights[tap] * source[x];
    }
    for (size_t x = 0; x < width; ++x) {
      double sum = 0;
      for (size_t tap = 0; tap < taps; ++tap)
        sum += weights[tap] * column_sums[tap_position(x, tap, taps, width)];
      results.push_back(sum);
    }
  }
  return results;
}

std::vector<double> gaussian_weights(double sigma, size_t radius) {
  std::vector<double> weights(2 * radius + 1);
  for (size_t tap = 0; tap < weights.size(); ++tap)
    weights[tap] = std::exp(-0.5 * std::pow((1.0 * tap - radius) / sigma, 2));
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

}  // namespace clkit
