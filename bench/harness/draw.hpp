#pragma once

#include <clkit/base/shape.hpp>
#include <clkit/sample/random.hpp>

namespace bench {

/// The choices for one shape of a sweep.
class Draw {
 public:
  /// `position` says how large the shape is, from 0 to 1.
  Draw(uint64_t seed, double position) : random_(seed), position_(position) {}

  /// The size that lies at the position, evenly in the logarithm.
  double size(double smallest, double largest) const;
  /// A power of two, a multiple of 8 or of 10, an odd number or a prime, near `length`.
  size_t side_near(double length);
  /// The same at any place between the two, evenly in the logarithm.
  size_t side(double shortest, double longest);
  /// Sides whose product is near `size`: about equal, or thin and flat.
  clkit::Shape sides(size_t count, double size);
  /// The count and the side of square matrices with about `size` elements: one, or a batch of small ones.
  std::pair<size_t, size_t> squares(double size);

  /// From 0 to count - 1.
  size_t choice(size_t count) { return random_.below(count); }

 private:
  clkit::Random random_;
  double position_;
};

}  // namespace bench
