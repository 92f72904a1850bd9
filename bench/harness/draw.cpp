#include "draw.hpp"

#include <cmath>
#include <numeric>

namespace bench {
namespace {

bool is_prime(size_t n) {
  for (size_t factor = 2; factor * factor <= n; ++factor) {
    if (n % factor == 0) return false;
  }
  return true;
}

}  // namespace

double Draw::size(double smallest, double largest) const {
  return smallest * std::pow(largest / smallest, position_);
}

size_t Draw::side_near(double length) {
  size_t side = std::max(1.0, std::round(length));
  switch (choice(5)) {
    case 0: return std::exp2(std::round(std::log2(side)));
    case 1: return side < 8 ? side : side / 8 * 8;
    case 2: return side < 10 ? side : side / 10 * 10;
    case 3: return side | 1;
    default:
      while (!is_prime(side)) --side;
      return side;
  }
}

size_t Draw::side(double shortest, double longest) {
  return side_near(shortest * std::pow(longest / shortest, random_.real()));
}

clkit::Shape Draw::sides(size_t count, double size) {
  std::vector<double> weights = random_.uniform<double>(count, choice(3) == 0 ? 0.9 : 0, 1);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  clkit::Shape shape;
  for (const double weight : weights) shape.push_back(side_near(std::pow(size, weight / total)));
  return shape;
}

std::pair<size_t, size_t> Draw::squares(double size) {
  if (choice(2)) return {1, side_near(std::sqrt(size))};
  const size_t n = side(2, std::min(std::sqrt(size), 256.0));
  return {side_near(size / (n * n)), n};
}

}  // namespace bench
