// Seeded properties: every matrix that is exactly singular is reported, and no regular one, however scaled.

#include "support.hpp"

#include <clkit/algo/invert/invert.hpp>
#include <clkit/tuning/tuning.hpp>

#include <algorithm>
#include <cmath>

namespace {

using test::queue;

/// Its elements are whole numbers times powers of two, so that floats hold them exactly.
struct Matrix {
  double& operator()(size_t row, size_t column) { return values[row * n + column]; }

  size_t n;
  std::vector<double> values = std::vector<double>(n * n);
};

double whole(clkit::Random& random, int most) { return static_cast<int>(random.below(2 * most + 1)) - most; }
double factor(clkit::Random& random) { return (1.0 + random.below(7)) * (random.below(2) ? 1 : -1); }

std::vector<size_t> shuffled(clkit::Random& random, size_t n) {
  std::vector<size_t> order(n);
  for (size_t i = 0; i < n; ++i) {
    order[i] = i;
    std::swap(order[i], order[random.below(i + 1)]);
  }
  return order;
}

/// From full to mostly zeros, where rounding errors fill in. Its diagonal outweighs the rest by `lead`.
Matrix whole_numbers(clkit::Random& random, size_t n, double lead) {
  Matrix a{n};
  const size_t one_in = 1 + random.below(3);
  for (double& value : a.values) value = random.below(one_in) == 0 ? whole(random, 9) : 0;
  for (size_t i = 0; i < n; ++i) a(i, i) = factor(random) + lead;
  return a;
}

/// In a random order of rows and columns, perhaps transposed, and scaled by powers of two up to these.
Matrix disguised(clkit::Random& random, Matrix a, int row_power, int column_power) {
  const std::vector<size_t> rows = shuffled(random, a.n), columns = shuffled(random, a.n);
  const bool transposed = random.below(2);
  std::vector<double> column_scales(a.n);
  for (double& scale : column_scales) scale = std::exp2(whole(random, column_power));
  Matrix result{a.n};
  for (size_t i = 0; i < a.n; ++i) {
    const double row_scale = std::exp2(whole(random, row_power));
    for (size_t j = 0; j < a.n; ++j)
      result(i, j) =
          (transposed ? a(columns[j], rows[i]) : a(rows[i], columns[j])) * row_scale * column_scales[j];
  }
  return result;
}

Matrix singular(clkit::Random& random, size_t n) {
  Matrix a = whole_numbers(random, n, 0);
  const double first = factor(random), second = factor(random);
  const auto make_rows_proportional = [&] {
    for (size_t j = 0; j < n; ++j) a(1, j) = a(0, j) * second, a(0, j) *= first;
  };
  switch (random.below(5)) {
    case 0: make_rows_proportional(); break;
    case 1:  // and two columns
      for (size_t i = 0; i < n; ++i) a(i, 1) = a(i, 0) * 3;
      make_rows_proportional();
      break;
    case 2:  // a row is a sum of others
      std::fill_n(&a(0, 0), n, 0);
      for (size_t i = 1 + random.below(n - 1); i > 0; --i) {
        for (size_t j = 0; j < n; ++j) a(0, j) += a(i, j) * (i % 2 ? first : 1);
      }
      break;
    case 3:  // k rows have elements in only k - 1 columns
      for (size_t k = 2 + random.below(n - 1), i = 0; i < k; ++i) std::fill_n(&a(i, k - 1), n - k + 1, 0);
      break;
    default:  // Wilkinson's matrix, whose last rows grow in each step, with two of those
      for (size_t i = 0; i < n; ++i) {
        for (size_t j = 0; j < n; ++j)
          a(i, j) = i + 2 >= n ? (i % 2 ? first : second) : 7 * ((i == j) - (i < j));
      }
      for (size_t i = 0; i < n; ++i) a(i, i) *= i + 2 < n ? 1.125 : 1;
      return a;
  }
  const int power = random.below(2) ? 0 : 15;
  return disguised(random, a, power, power);
}

Matrix badly_scaled(clkit::Random& random, size_t n) {
  Matrix a = whole_numbers(random, n, 9.0 * n + 8);
  const size_t kind = random.below(3);
  if (kind == 0) return disguised(random, a, 55, 0);
  if (kind == 1) return disguised(random, a, 30, 6);
  for (double& value : a.values) value += random.real(0.1, 0.9);
  return disguised(random, a, 25, 25);
}

template <class T, class Make>
std::vector<uint32_t> statuses(size_t n, size_t matrices, Make make) {
  clkit::Random random(n);
  std::vector<T> a;
  for (size_t i = 0; i < matrices; ++i) {
    const Matrix one = make(random, n);
    a.insert(a.end(), one.values.begin(), one.values.end());
  }
  const auto status = test::poisoned<uint32_t>(matrices);
  clkit::invert(queue(), n, queue().upload(a), test::poisoned<T>(a.size()), status);
  return queue().download(status);
}

template <class T>
void expect_right_verdicts(const std::vector<size_t>& sizes) {
  const size_t elements = test::device().traits().large ? 4000000 : 100000;
  for (const size_t n : sizes) {
    const size_t matrices = std::max<size_t>(elements / (n * n), 2);
    std::vector<uint32_t> words = statuses<T>(n, matrices, singular);
    EXPECT_EQ(std::count(words.begin(), words.end(), 0), 0) << "missed, of " << matrices << " with n = " << n;
    words = statuses<T>(n, matrices, badly_scaled);
    EXPECT_EQ(std::count(words.begin(), words.end(), 0), matrices) << "regular with n = " << n;
  }
}

TEST(SingularKernels, RoundingThatFillsInZerosHidesNothing) {
  const auto a = clkit::view(queue().upload(std::vector<float>{-5, -4, 9, 0, 0, -10, 0, 0, 15}), {3, 3});
  EXPECT_TRUE(test::fails_with<clkit::SingularMatrix>(
      [&] { clkit::invert(queue(), a, test::poisoned<float>(9)); }, {"the matrix", "pivot 2"}));
}

TEST(SingularKernels, Floats) { expect_right_verdicts<float>({2, 3, 4, 17, 32, 33, 70, 260}); }

TEST(SingularKernels, Doubles) {
  if (!test::device().info().has_fp64) GTEST_SKIP() << "the device has no double precision";
  expect_right_verdicts<double>({3, 4, 40});
}

TEST(Singular, ManyBandsOfALargeDevice) {
  if (!test::device().traits().large) GTEST_SKIP() << "too slow for this device";
  expect_right_verdicts<float>({600, 1100});
}

TEST(Singular, TheKernelOfOtherGpusOnThisDevice) {
  clkit::force_row(test::device(), "invert-small", "invert_small_lanes.cl", "GROUP=64 COLUMNS=2");
  expect_right_verdicts<float>({3, 20});
  clkit::force_row(test::device(), "invert-small", "", "");
}

}  // namespace
