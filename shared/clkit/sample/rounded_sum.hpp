#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

namespace clkit {

/// A sum of products on the host, and how far from it a device may get that adds them in the precision
/// Real, rounding to the nearest, in one run or in several.
template <class Real>
class RoundedSum {
 public:
  void add_product(Real a, Real b) {
    const Wide term = static_cast<Wide>(a) * b;
    sum_ += term;
    magnitude_ += std::fabs(term);
    furthest_ = std::max(furthest_, std::fabs(sum_));
    ++terms_;

    const volatile Real rounded =
        rounded_ + static_cast<Real>(term);  // volatile, or an x87 keeps more digits
    rounded_ = rounded;
    drift_ = std::max(drift_, std::fabs(rounded_ - sum_));
  }

  double value() const { return sum_; }

  /// No term is NaN or infinite, and no partial sum can overflow.
  bool is_finite() const { return magnitude_ <= Limits::max(); }

  /// Errors of either sign grow as the root of their number, and this allows about ten standard deviations.
  /// Equal terms round alike, so that their errors add up; the host's own sum in Real shows how far.
  double allowed_error() const {
    constexpr bool sees_drift = std::numeric_limits<Wide>::digits > Limits::digits;
    const Wide likely = 2 * std::sqrt(terms_) * half_unit() + 2 * drift_, worst = terms_ * half_unit();
    // Each product is rounded too, and a tiny one may become 0.
    return (sees_drift ? std::min(likely, worst) : worst) + magnitude_ * Limits::epsilon() / 2 +
           terms_ * Limits::min();
  }

  /// For tensor cores, whose additions truncate: each may lose a whole unit, and all in one direction.
  double allowed_error_if_truncated() const { return terms_ * 2 * half_unit(); }

 private:
  using Limits = std::numeric_limits<Real>;
  using Wide = std::conditional_t<std::is_same_v<Real, float>, double, long double>;

  /// Of any sum of neighbouring terms, which is at most twice the furthest that the running sum gets.
  Wide half_unit() const { return furthest_ * Limits::epsilon(); }

  Wide sum_ = 0, magnitude_ = 0, furthest_ = 0, drift_ = 0;
  Real rounded_ = 0;
  double terms_ = 0;
};

}  // namespace clkit
