#include "reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace {

using Block = std::array<double, 64>;

/// Table K.1 of the JPEG standard, ITU-T T.81.
constexpr uint8_t luminance_steps[8][8] = {
    {16, 11, 10, 16, 24, 40, 51, 61},     {12, 12, 14, 19, 26, 58, 60, 55},
    {14, 13, 16, 24, 40, 57, 69, 56},     {14, 17, 22, 29, 51, 87, 80, 62},
    {18, 22, 37, 56, 68, 109, 103, 77},   {24, 35, 55, 64, 81, 104, 113, 92},
    {49, 64, 78, 87, 103, 121, 120, 101}, {72, 92, 95, 98, 112, 100, 103, 99}};

Block product(const Block& a, const Block& b) {
  Block result{};
  for (int i = 0; i < 64; ++i) {
    for (int k = 0; k < 8; ++k) result[i] += a[i / 8 * 8 + k] * b[8 * k + i % 8];
  }
  return result;
}

/// Sends each block through `before`, the transform or its inverse, and `after`.
template <class T, class Before, class After>
std::vector<double> transform(const std::vector<T>& in, size_t width, bool inverse, Before before,
                              After after) {
  Block left, right;
  for (int i = 0; i < 64; ++i) {
    const int frequency = i / 8, position = i % 8;
    left[i] = right[8 * position + frequency] =
        std::sqrt(frequency == 0 ? 0.125 : 0.25) * std::cos(M_PI * frequency * (position + 0.5) / 8);
  }
  if (inverse) std::swap(left, right);

  std::vector<double> out(in.size());
  for (size_t band = 0; band < in.size(); band += 8 * width) {
    for (size_t corner = band; corner < band + width; corner += 8) {
      Block block;
      for (int i = 0; i < 64; ++i) block[i] = before(in[corner + i / 8 * width + i % 8], i);
      block = product(product(left, block), right);
      for (int i = 0; i < 64; ++i) out[corner + i / 8 * width + i % 8] = after(block[i], i);
    }
  }
  return out;
}

}  // namespace

Table quantiser_steps(int quality) {
  const int percent =
      quality < 50 ? 5000 / quality : 200 - 2 * quality;  // the Independent JPEG Group's scale
  Table steps;
  for (int i = 0; i < 64; ++i)
    steps[i] = std::clamp((luminance_steps[i / 8][i % 8] * percent + 50) / 100, 1, 255);
  return steps;
}

std::vector<double> encode_on_host(const std::vector<uint8_t>& values, size_t width, const Table& steps) {
  return transform(
      values, width, false, [](double value, int) { return value - 128; },
      [&](double coefficient, int i) { return coefficient / steps[i]; });
}

std::vector<double> decode_on_host(const std::vector<int16_t>& levels, size_t width, const Table& steps) {
  return transform(
      levels, width, true, [&](double level, int i) { return level * steps[i]; },
      [](double value, int) { return std::clamp(value + 128, 0.0, 255.0); });
}
