// The problem on the host: where it comes from, and the check of its solution.
#pragma once

#include <clkit/sample.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

/// a is m x n, b is m x k, and x is n x k.
template <class Real>
struct Problem {
  size_t m, n, k;
  std::vector<Real> a, b;
  clkit::Shape x_shape;
};

template <class Real>
std::vector<Real> finite_values(const clkit::NpyFile& file) {
  std::vector<Real> values = file.read<Real>();
  const auto bad =
      std::find_if(values.begin(), values.end(), [](Real value) { return !std::isfinite(value); });
  if (bad == values.end()) return values;
  throw clkit::InputError(clkit::concat(file.path(), ": row ",
                                        (bad - values.begin()) / (file.size() / file.shape()[0]),
                                        ", counting from 0, holds ", *bad));
}

template <class Real>
Problem<Real> from_files(const clkit::NpyFile& a, const clkit::NpyFile& b) {
  const clkit::Shape &of_a = a.shape(), &of_b = b.shape();
  if (of_a.size() != 2 || of_b.empty() || of_b.size() > 2 || of_b[0] != of_a[0] || a.size() * b.size() == 0) {
    throw clkit::InputError(clkit::concat(a.path(), " is ", clkit::describe(of_a), " and ", b.path(), " is ",
                                          clkit::describe(of_b),
                                          ", but a must be m x n, and b m or m x k, with no side of 0"));
  }
  clkit::Shape x_shape = of_b;
  x_shape[0] = of_a[1];
  return {of_a[0], of_a[1], b.size() / of_b[0], finite_values<Real>(a), finite_values<Real>(b), x_shape};
}

/// Noisy points of a wave. Row i of a holds the powers of t[i], which goes from -1 to 1.
template <class Real>
Problem<Real> noisy_wave(clkit::Random& random, size_t m, size_t degree) {
  Problem<Real> problem{m, degree + 1, 1, {}, {}, {degree + 1}};
  for (size_t i = 0; i < m; ++i) {
    const double t = (2.0 * i + 1) / m - 1;
    double power = 1;
    for (size_t j = 0; j <= degree; ++j, power *= t) problem.a.push_back(power);
    problem.b.push_back(std::sin(5 * t) * std::exp(-t) + 0.2 * random.normal());
  }
  return problem;
}

/// Whether products of two elements, and their sums, keep all their digits.
template <class Real>
bool has_safe_squares(const Problem<Real>& p) {
  const double limit = std::pow(std::numeric_limits<Real>::max(), 0.35);
  std::vector<double> largest(p.n + p.k);
  for (size_t i = 0; i < p.a.size(); ++i) largest[i % p.n] = std::fmax(largest[i % p.n], std::fabs(p.a[i]));
  for (size_t i = 0; i < p.b.size(); ++i)
    largest[p.n + i % p.k] = std::fmax(largest[p.n + i % p.k], std::fabs(p.b[i]));
  return std::all_of(largest.begin(), largest.end(), [&](double x) { return x < limit && x > 1 / limit; });
}

/// One element of a * x.
template <class Real>
long double fitted(const Problem<Real>& p, const std::vector<Real>& x, size_t row, size_t column) {
  long double sum = 0;
  for (size_t j = 0; j < p.n; ++j) sum += static_cast<long double>(p.a[row * p.n + j]) * x[j * p.k + column];
  return sum;
}

/// The least residual is at right angles to every column of a, up to the rounding of its terms.
template <class Real>
clkit::Verdict check_solution(const Problem<Real>& p, const std::vector<Real>& x) {
  std::vector<long double> lengths(p.n);
  for (size_t i = 0; i < p.a.size(); ++i) lengths[i % p.n] += static_cast<long double>(p.a[i]) * p.a[i];
  for (long double& length : lengths) length = std::sqrt(length);

  const double rounding = (8 + std::sqrt(p.m + p.n)) * std::numeric_limits<Real>::epsilon();
  clkit::Comparison comparison;
  for (size_t column = 0; column < p.k; ++column) {
    std::vector<long double> products(p.n);
    long double terms = 0;
    for (size_t i = 0; i < p.m; ++i) {
      const long double b = p.b[i * p.k + column], residual = b - fitted(p, x, i, column);
      for (size_t j = 0; j < p.n; ++j) products[j] += p.a[i * p.n + j] * residual;
      terms += b * b;
    }
    terms = std::sqrt(terms);
    // The method for a wide matrix does not keep its columns' scales apart.
    const long double longest = *std::max_element(lengths.begin(), lengths.end());
    for (size_t j = 0; j < p.n; ++j)
      terms += (p.m < p.n ? longest : lengths[j]) * std::fabs(x[j * p.k + column]);
    for (size_t j = 0; j < p.n; ++j)
      comparison.add(j * p.k + column, products[j] == 0 ? 0 : products[j] / lengths[j] / terms, 0, rounding);
  }
  return comparison;
}
