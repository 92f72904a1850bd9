#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace {

using Vector = std::vector<double>;

enum class Part { all, upper, lower, unit_lower };

/// That part of an m x n matrix, or its transpose, times x.
template <class T>
Vector times(const T* a, size_t m, size_t n, const Vector& x, Part part = Part::all,
             bool transposed = false) {
  const bool is_unit = part == Part::unit_lower;
  Vector product = is_unit ? x : Vector(transposed ? n : m);
  for (size_t j = 0; j < n; ++j) {
    const size_t end = part == Part::upper ? j + 1 : m;
    for (size_t i = part == Part::lower || is_unit ? j + is_unit : 0; i < end; ++i)
      product[transposed ? j : i] += a[j * m + i] * x[transposed ? i : j];
  }
  return product;
}

double length(const Vector& x) {
  double squares = 0;
  for (const double element : x) squares += element * element;
  return std::sqrt(squares);
}

/// As a share of the expected length. Where terms cancel that is short by chance, and the usual one counts.
double distance(Vector got, const Vector& expected, double usual_length) {
  for (size_t i = 0; i < got.size(); ++i) got[i] -= expected[i];
  return length(got) / std::max(length(expected), usual_length);
}

template <class T>
double error_of(const Problem<T>& problem, const Results<T>& results, size_t matrix, const Vector& probe) {
  const size_t m = problem.m, n = problem.n;
  const T *a = &problem.a[matrix * m * n], *f = &results.matrix[matrix * n * n];
  Vector expected = times(a, m, n, probe);
  const double norm = length({a, a + m * n}), gain = norm / std::sqrt(n), usual = gain * length(probe);
  switch (problem.kind) {
    case Kind::lu:
      for (size_t i = 0; i < n; ++i) std::swap(expected[i], expected.at(results.pivots[matrix * n + i] - 1));
      return distance(times(f, n, n, times(f, n, n, probe, Part::upper), Part::unit_lower), expected, usual);
    case Kind::cholesky:
      return distance(times(f, n, n, times(f, n, n, probe, Part::lower, true), Part::lower), expected, usual);
    case Kind::qr:
      return distance(times(f, n, n, times(f, n, n, probe, Part::upper), Part::upper, true),
                      times(a, n, n, expected, Part::all, true), gain * usual);
    case Kind::least_squares: {
      const Vector b(problem.b.begin(), problem.b.end());
      return distance(times(a, m, n, times(a, m, n, {f, f + n}), Part::all, true),
                      times(a, m, n, b, Part::all, true), norm * length(b) / std::sqrt(m));
    }
    default:
      Vector turned = problem.kind == Kind::eigh ? times(f, n, n, probe, Part::all, true)
                                                 : times(&results.vt[matrix * n * n], n, n, probe);
      const double stretch = std::fabs(length(turned) / length(probe) - 1);
      for (size_t i = 0; i < n; ++i) turned[i] *= results.values[matrix * n + i];
      return stretch + distance(times(f, n, n, turned), expected, usual);
  }
}

}  // namespace

template <class T>
clkit::Verdict Problem<T>::verify(const Results<T>& results) const {
  const Vector probe = clkit::Random(2).uniform<double>(n);
  // LAPACK's own tests allow 30 n epsilon.
  const double allowed = 4 * (n + std::sqrt(m) + 32) * std::numeric_limits<T>::epsilon();
  clkit::Comparison comparison;
  for (size_t matrix = 0; matrix < count; matrix += 1 + (count - 1 - matrix) / 200)
    comparison.add(matrix, error_of(*this, results, matrix, probe), 0, allowed);
  return comparison;
}

template struct Problem<float>;
template struct Problem<double>;
