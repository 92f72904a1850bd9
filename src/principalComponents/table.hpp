// The table on the host: where it comes from, and the check of its axes.
#pragma once

#include <clkit/sample.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

/// Rows that scatter about three centres, in many dimensions.
template <class Real>
clkit::HostArray<Real> clusters(clkit::Random& random, size_t m, size_t n) {
  const std::vector<double> centres = random.uniform<double>(3 * n);
  clkit::HostArray<Real> table{{m, n}, std::vector<Real>(m * n)};
  for (size_t i = 0; i < m; ++i) {
    const size_t cluster = random.below(3);
    for (size_t j = 0; j < n; ++j)
      table.values[i * n + j] = 5 + centres[cluster * n + j] + 0.5 * random.normal();
  }
  return table;
}

template <class Real>
clkit::HostArray<Real> from_file(const clkit::NpyFile& file) {
  const clkit::Shape& shape = file.shape();
  if (shape.size() != 2)
    throw clkit::InputError(file.path() + ": the shape must be rows x columns, not " +
                            clkit::describe(shape));
  clkit::HostArray<Real> table{shape, file.read<Real>()};
  for (size_t i = 0; i < table.values.size(); ++i) {
    if (std::isfinite(table.values[i])) continue;
    throw clkit::InputError(clkit::concat(file.path(), ": row ", i / shape[1], ", column ", i % shape[1],
                                          ", counting from 0, holds ", table.values[i]));
  }
  return table;
}

/// The rows about their mean, with more digits than the device has.
template <class Real>
class Spread {
 public:
  using Wide = std::conditional_t<std::is_same_v<Real, float>, double, long double>;
  using Vector = std::vector<Wide>;

  explicit Spread(const clkit::HostArray<Real>& table)
      : values_(table.values), m_(table.shape[0]), n_(table.shape[1]), mean_(n_) {
    for (size_t i = 0; i < m_ * n_; ++i) mean_[i % n_] += static_cast<Wide>(values_[i]) - values_[i % n_];
    for (Wide& element : mean_) element /= m_;
    for (size_t i = 0; i < m_ * n_; ++i) total_ += std::pow(centred(i / n_, i % n_), 2) / (m_ - 1);
  }

  Wide total_variance() const { return total_; }

  /// How far a row lies along an axis.
  template <class Number>
  Wide score(size_t row, const Number* axis) const {
    Wide sum = 0;
    for (size_t j = 0; j < n_; ++j) sum += centred(row, j) * axis[j];
    return sum;
  }

  /// The axes must be orthonormal eigenvectors of the covariance, and leave no direction with more variance.
  clkit::Verdict check(const std::vector<Real>& axes, const std::vector<Real>& shares) const {
    const double rounding = (32 + 2 * std::sqrt(m_ + n_)) * std::numeric_limits<Real>::epsilon();
    const size_t k = shares.size();
    clkit::Comparison comparison;
    for (size_t c = 0; c < k; ++c) {
      const Vector axis(axes.begin() + c * n_, axes.begin() + (c + 1) * n_), image = times_covariance(axis);
      for (size_t j = 0; j < n_; ++j)
        comparison.add(c * n_ + j, image[j], shares[c] * axis[j], rounding * shares[0]);
      for (size_t other = 0; other <= c; ++other)
        comparison.add(c * n_, dot(axis, &axes[other * n_]), other == c, rounding);
    }

    const std::vector<double> start = clkit::Random(n_).uniform<double>(n_);
    Vector probe(start.begin(), start.end());
    for (int round = 0; round < 8 && k < n_; ++round) {
      for (size_t c = 0; c < 2 * k; ++c) {  // twice, since little may be left
        const Wide along = dot(probe, &axes[c % k * n_]);
        for (size_t j = 0; j < n_; ++j) probe[j] -= along * axes[c % k * n_ + j];
      }
      const Vector image = times_covariance(probe);
      const Wide length = dot(probe, probe.data());
      if (dot(probe, image.data()) > (shares[k - 1] + rounding) * length)
        comparison.reject("a longer axis was left out");
      for (size_t j = 0; j < n_; ++j) probe[j] = (image[j] + rounding * probe[j]) / std::sqrt(length);
    }
    return comparison;
  }

 private:
  // The mean is counted from the first row, so that a column of equal values has no variance at all.
  Wide centred(size_t i, size_t j) const {
    return (static_cast<Wide>(values_[i * n_ + j]) - values_[j]) - mean_[j];
  }

  template <class Number>
  Wide dot(const Vector& x, const Number* y) const {
    Wide sum = 0;
    for (size_t j = 0; j < n_; ++j) sum += x[j] * y[j];
    return sum;
  }

  /// In units of the total variance.
  Vector times_covariance(const Vector& x) const {
    Vector product(n_);
    for (size_t i = 0; i < m_; ++i) {
      const Wide along = score(i, x.data()) / (m_ - 1) / total_;
      for (size_t j = 0; j < n_; ++j) product[j] += centred(i, j) * along;
    }
    return product;
  }

  const std::vector<Real>& values_;
  size_t m_, n_;
  Vector mean_;
  Wide total_ = 0;
};
