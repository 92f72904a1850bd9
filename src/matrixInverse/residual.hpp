// The check on the host: an inverse must undo what its matrix does to a random vector.
#pragma once

#include <clkit/sample.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

template <class Real>
class InverseCheck {
 public:
  /// `source` is the file that the matrices came from, or empty for the sample's own.
  InverseCheck(size_t n, const std::vector<Real>& matrices, std::string source)
      : n_(n), matrices_(matrices), source_(std::move(source)) {
    for (const double value : clkit::Random(n).uniform<double>(n)) probe_.push_back(value);
  }

  /// Throws InputError if an inverse is wrong because its matrix has none.
  clkit::Verdict operator()(const std::vector<Real>& inverses) const {
    clkit::Comparison comparison;
    for (size_t index = 0; index * n_ * n_ < matrices_.size(); ++index) {
      const Matrix a{&matrices_[index * n_ * n_], n_, 1}, inverse{&inverses[index * n_ * n_], n_, 1};

      const double error = relative_error(a, inverse);
      if (!(error < largest_relative_error)) {
        require_regular(index, a, error);
        return {false, clkit::format("the inverse of matrix %zu is off by %.3g%%", index, 100 * error)};
      }
      if (const Residual off = forward_error(a, inverse); !(off.largest <= off.allowed))
        return {false, clkit::format("the inverse of matrix %zu is off by %.3g%%", index, 100 * off.largest)};
      // Elimination keeps the residual small on one side only: inverse * a after row operations, and
      // a * inverse after column operations. The other may be larger by the condition number.
      Residual found = residual(a, inverse);
      if (found.largest > found.allowed) found = residual(a.transposed(), inverse.transposed());
      comparison.add(index, found.largest, 0, found.allowed);
    }
    return comparison;
  }

  /// Whether plain elimination with pivots along columns, as in gauss_jordan.cl, loses digits that these
  /// matrices have. It does for a lower triangle with large elements.
  bool defeats_plain_pivoting() const {
    if (source_.empty() || matrices_.size() * n_ > 1e9) return false;
    for (size_t start = 0; start < matrices_.size(); start += n_ * n_) {
      const Matrix a{&matrices_[start], n_, 1};
      const std::vector<Real> inverse = invert_on_host<Real>(a);
      const Residual off = forward_error(a, {inverse.data(), n_, 1});
      if (!(32 * off.largest <= off.allowed)) return true;
    }
    return false;
  }

 private:
  using Wide = std::conditional_t<std::is_same_v<Real, float>, double, long double>;
  using Vector = std::vector<Wide>;

  static constexpr double largest_relative_error = 0.25;

  struct Matrix {
    Wide at(size_t row, size_t column) const { return values[row * row_step + column * column_step]; }
    Matrix transposed() const { return {values, column_step, row_step}; }

    Vector times(const Vector& vector, bool magnitudes = false) const {
      Vector product(vector.size());
      for (size_t row = 0; row < vector.size(); ++row) {
        Wide sum = 0;
        for (size_t i = 0; i < vector.size(); ++i)
          sum += (magnitudes ? std::fabs(at(row, i)) : at(row, i)) * vector[i];
        product[row] = sum;
      }
      return product;
    }

    const Real* values;
    size_t row_step, column_step;
  };

  struct Residual {
    double largest = 0, allowed = 0;
  };

  /// The reciprocal of the largest element of each column.
  Vector units_of(const Matrix& a) const {
    Vector units(n_);
    for (size_t column = 0; column < n_; ++column) {
      Wide largest = 0;
      for (size_t row = 0; row < n_; ++row) largest = std::max(largest, std::fabs(a.at(row, column)));
      units[column] = 1 / largest;
    }
    return units;
  }

  /// The relative error of inverse * probe, as one round of refinement finds it. Allowed is what rounding a's
  /// elements could do, or the last half of the digits.
  Residual forward_error(const Matrix& a, const Matrix& inverse) const {
    const Vector units = units_of(a), sizes = a.times(units, true);
    Vector rest(n_);
    for (size_t i = 0; i < n_; ++i) rest[i] = probe_[i] * sizes[i];
    const Vector back = a.times(inverse.times(rest)), terms = inverse.times(sizes, true);
    for (size_t i = 0; i < n_; ++i) rest[i] -= back[i];
    const auto length = [&](const Vector& x) {
      Wide sum = 0;
      for (size_t i = 0; i < n_; ++i) sum += std::fabs(x[i]) / units[i];
      return sum;
    };
    const double epsilon = std::numeric_limits<Real>::epsilon();
    const double sensitivity = length(inverse.times(a.times(terms, true), true)) / length(terms);
    return {static_cast<double>(length(inverse.times(rest)) / length(terms)),
            std::max(4 * epsilon * sensitivity, std::sqrt(epsilon))};
  }

  /// How far inverse * a moves the probe, and how far rounding could. Each element is in the units of its
  /// column of a, or the largest column would set a tolerance that hides the errors of all the others.
  Residual residual(const Matrix& a, const Matrix& inverse) const {
    const Vector units = units_of(a);
    Vector probe(n_);
    for (size_t column = 0; column < n_; ++column) probe[column] = probe_[column] * units[column];
    const Vector back = inverse.times(a.times(probe)), magnitudes = inverse.times(a.times(units, true), true);

    // Each term has been through n roundings, of either sign. Rows of unlike size make for poor pivots.
    const double rounding = 4 * std::sqrt(n_) * std::numeric_limits<Real>::epsilon() / smallest_row(a, units);
    Residual found;
    for (size_t i = 0; i < n_; ++i) {
      found.largest = std::max<double>(found.largest, std::fabs(back[i] - probe[i]) / units[i]);
      found.allowed = std::max<double>(found.allowed, rounding * magnitudes[i] / units[i]);
    }
    // The sample's own matrices have one large element in each row, and so one term of size 1 in each sum.
    if (source_.empty()) found.allowed = std::min(found.allowed, 4 * rounding);
    return found;
  }

  /// The size of the smallest row beside the largest, but no less than a hundredth.
  double smallest_row(const Matrix& a, const Vector& units) const {
    const Vector sizes = a.times(units, true);
    const auto [least, most] = std::minmax_element(sizes.begin(), sizes.end());
    return std::max<double>(*least / *most, 0.01);
  }

  /// Near a singular matrix rounding could do anything, so a small residual proves nothing. This is the
  /// largest eigenvalue of identity - inverse * a, by power iteration. It is 1 for a doubled inverse, and at
  /// least 1 for any inverse of a singular matrix, however the rows and columns are scaled.
  double relative_error(const Matrix& a, const Matrix& inverse) const {
    constexpr int most_rounds = 300, enough_digits = 100;
    Vector rest = probe_;
    double digits_gone = 0;
    int rounds = 0;
    for (; rounds < most_rounds && digits_gone < enough_digits; ++rounds) {
      const Vector back = inverse.times(a.times(rest));
      Wide length = 0;
      for (size_t i = 0; i < n_; ++i) length += std::fabs(rest[i] -= back[i]);
      for (Wide& element : rest) element /= length;
      digits_gone -= std::log10(length);
    }
    return std::pow(10, -digits_gone / rounds);
  }

  /// The matrix is to blame if its true inverse, once rounded, does little better than the device's.
  void require_regular(size_t index, const Matrix& a, double device_error) const {
    const std::vector<Real> best = invert_on_host<Wide>(a);
    if (8 * std::sqrt(n_) * relative_error(a, {best.data(), n_, 1}) < std::fmin(device_error, 1)) return;
    throw clkit::InputError(clkit::concat(source_, ": matrix ", index, " is singular in the precision of a ",
                                          clkit::element_type<Real>.name()));
  }

  /// As gauss_jordan.cl does it, in this type.
  template <class Number>
  std::vector<Real> invert_on_host(const Matrix& a) const {
    using Row = std::vector<Number>;
    std::vector<Row> rows(n_, Row(2 * n_));
    for (size_t row = 0; row < n_; ++row) {
      for (size_t column = 0; column < n_; ++column) rows[row][column] = a.at(row, column);
      rows[row][n_ + row] = 1;
    }
    for (size_t step = 0; step < n_; ++step) {
      const auto smaller = [&](const Row& x, const Row& y) {
        return std::fabs(x[step]) < std::fabs(y[step]);
      };
      rows[step].swap(*std::max_element(rows.begin() + step, rows.end(), smaller));
      const Number pivot = rows[step][step];
      for (Number& element : rows[step]) element /= pivot;
      for (size_t row = 0; row < n_; ++row) {
        const Number factor = row == step ? 0 : rows[row][step];
        for (size_t column = step; column < 2 * n_; ++column)
          rows[row][column] -= factor * rows[step][column];
      }
    }
    std::vector<Real> inverse;
    for (const Row& row : rows) inverse.insert(inverse.end(), row.begin() + n_, row.end());
    return inverse;
  }

  size_t n_;
  const std::vector<Real>& matrices_;
  std::string source_;
  Vector probe_;
};
