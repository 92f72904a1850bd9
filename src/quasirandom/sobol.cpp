#include "sobol.hpp"

namespace {

constexpr int word_bits = 32;

/// A primitive polynomial, as the bits of its coefficients, and the odd numbers that start its recurrence.
struct Recurrence {
  uint32_t polynomial;
  uint32_t first_numbers[6];
};

// For the second dimension on. From Joe and Kuo, "Constructing Sobol sequences with better
// two-dimensional projections" (2008).
constexpr Recurrence recurrences[most_dimensions - 1] = {{3, {1}},
                                                         {7, {1, 3}},
                                                         {11, {1, 3, 1}},
                                                         {13, {1, 1, 1}},
                                                         {19, {1, 1, 3, 3}},
                                                         {25, {1, 3, 5, 13}},
                                                         {37, {1, 1, 5, 5, 17}},
                                                         {41, {1, 1, 5, 5, 5}},
                                                         {47, {1, 1, 7, 11, 19}},
                                                         {55, {1, 1, 5, 1, 1}},
                                                         {59, {1, 1, 1, 3, 11}},
                                                         {61, {1, 3, 5, 5, 31}},
                                                         {67, {1, 3, 3, 9, 7, 49}},
                                                         {91, {1, 1, 1, 15, 21, 21}},
                                                         {97, {1, 3, 1, 13, 27, 49}},
                                                         {103, {1, 1, 1, 15, 7, 5}},
                                                         {109, {1, 3, 1, 15, 13, 25}},
                                                         {115, {1, 1, 5, 5, 19, 61}}};

void follow(const Recurrence& recurrence, uint32_t* directions) {
  const int degree = word_bits - 1 - __builtin_clz(recurrence.polynomial);
  for (int k = 0; k < degree; ++k) directions[k] = recurrence.first_numbers[k] << (word_bits - 1 - k);
  for (int k = degree; k < word_bits; ++k) {
    directions[k] = directions[k - degree] >> degree;
    for (int back = 1; back <= degree; ++back) {
      if (recurrence.polynomial >> (degree - back) & 1) directions[k] ^= directions[k - back];
    }
  }
}

}  // namespace

std::vector<uint32_t> direction_numbers(size_t dimensions) {
  std::vector<uint32_t> directions(dimensions * word_bits);
  for (int k = 0; k < word_bits; ++k) directions[k] = 1u << (word_bits - 1 - k);
  for (size_t axis = 1; axis < dimensions; ++axis)
    follow(recurrences[axis - 1], &directions[axis * word_bits]);
  return directions;
}

void sobol_on_host(const std::vector<uint32_t>& directions, size_t pitch, std::vector<float>& points) {
  for (size_t axis = 0; axis < directions.size() / word_bits; ++axis) {
    uint32_t bits = 0;
    for (size_t i = 0; i < pitch; ++i) {
      points[axis * pitch + i] = (bits >> 8) * 0x1p-24f;
      bits ^= directions[axis * word_bits + __builtin_ctz(i + 1)];
    }
  }
}
