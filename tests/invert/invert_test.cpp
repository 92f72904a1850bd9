#include "support.hpp"

#include <clkit/algo/invert/invert.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace {

using test::queue;

/// Well conditioned, but hopeless without pivoting: the large elements lie on a random permutation.
template <class T>
std::vector<T> scrambled(clkit::Random& random, size_t n, size_t matrices) {
  std::vector<T> a = random.uniform<T>(matrices * n * n);
  std::vector<size_t> order(n);
  for (size_t matrix = 0; matrix < matrices; ++matrix) {
    for (size_t i = 0; i < n; ++i) {
      order[i] = i;
      std::swap(order[i], order[random.below(i + 1)]);
      a[(matrix * n + i) * n + i] = 0;
    }
    for (size_t i = 0; i < n; ++i) a[(matrix * n + i) * n + order[i]] = 3 * std::sqrt(n);
  }
  return a;
}

/// Whether a * (inverse * probe) gives the probe back, for each matrix.
template <class T>
clkit::Verdict undoes(size_t n, const std::vector<T>& a, const std::vector<T>& inverse) {
  const std::vector<double> probe = clkit::Random(n).uniform<double>(n);
  clkit::Comparison comparison;
  for (size_t start = 0; start < a.size(); start += n * n) {
    std::vector<double> x(n), back(n);
    for (size_t i = 0; i < n * n; ++i) x[i / n] += inverse[start + i] * probe[i % n];
    for (size_t i = 0; i < n * n; ++i) back[i / n] += a[start + i] * x[i % n];
    const double allowed = 8 * std::sqrt(n) * std::numeric_limits<T>::epsilon();
    for (size_t i = 0; i < n; ++i) comparison.add(start / n + i, back[i], probe[i], allowed);
  }
  return comparison;
}

template <class T>
testing::AssertionResult inverts(size_t n, size_t matrices) {
  clkit::Random random(n + matrices);
  const std::vector<T> a = scrambled<T>(random, n, matrices);
  const clkit::Buffer<T> both = test::poisoned<T>(2 * a.size() + 1);
  const clkit::Buffer<T> input = both.slice(1, a.size()), inverse = both.slice(1 + a.size(), a.size());
  queue().write(a, input);
  clkit::invert(queue(), n, input, inverse);
  return test::passes(undoes(n, a, queue().download(inverse))) << " for " << matrices << " of n = " << n;
}

/// The status of matrix 1 of three, after `spoil` has changed it.
template <class Spoil>
uint32_t status_of_spoiled(size_t n, Spoil spoil) {
  clkit::Random random(n);
  std::vector<float> a = scrambled<float>(random, n, 3);
  spoil(a.data() + n * n);
  const auto inverse = test::poisoned<float>(a.size());
  const auto status = test::poisoned<uint32_t>(3);
  clkit::invert(queue(), n, queue().upload(a), inverse, status);

  const std::vector<uint32_t> words = queue().download(status);
  const std::vector<float> values = queue().download(inverse);
  EXPECT_EQ(words[0] | words[2], 0U);
  EXPECT_EQ(std::count_if(values.begin(), values.end(), [](float x) { return std::isnan(x); }),
            words[1] ? n * n : 0);
  return words[1];
}

void expect_singular_matrices_to_be_found(size_t n) {
  const auto combine = [n](float* a) {
    for (size_t i = 0; i < n; ++i) a[11 * n + i] = a[3 * n + i] / 3 - a[7 * n + i] * 0.7F;
  };
  const auto scale = [n](float* a) {
    for (size_t i = 0; i < n; ++i) a[5 * n + i] *= 1e-12F, a[i * n + 6] *= 1e9F;
  };
  EXPECT_EQ(status_of_spoiled(n, combine), 12U);
  EXPECT_EQ(status_of_spoiled(n, [n](float* a) { std::fill_n(a + 4 * n, n, 0); }), 5U);
  EXPECT_EQ(status_of_spoiled(n, [n](float* a) { std::fill_n(a, n * n, 1); }), 2U);
  EXPECT_EQ(status_of_spoiled(n, [n](float* a) { a[9 * n + 2] = NAN; }), 10U);
  EXPECT_EQ(status_of_spoiled(n, [n](float* a) { a[9 * n + 2] = INFINITY; }), 10U);
  EXPECT_EQ(status_of_spoiled(n, scale), 0U) << "scaling a row or a column does not make a matrix singular";
}

TEST(InvertKernels, SmallMatrices) {
  for (size_t n : {1, 2, 3, 4, 17, 25, 31, 32}) EXPECT_TRUE(inverts<float>(n, n % 2 ? 37 : 1));
}

TEST(InvertKernels, LargeMatrices) {
  for (size_t n : {33, 47, 48, 49, 64, 65, 100, 129, 200, 301}) EXPECT_TRUE(inverts<float>(n, n % 2 ? 1 : 3));
}

TEST(InvertKernels, SingularMatricesAreReported) {
  for (size_t n : {20, 70}) expect_singular_matrices_to_be_found(n);
}

TEST(Invert, Doubles) {
  if (!test::device().info().has_fp64) GTEST_SKIP() << "the device has no double precision";
  for (size_t n : {13, 150}) EXPECT_TRUE(inverts<double>(n, 2));
}

TEST(Invert, TheKernelOfOtherGpusOnThisDevice) {
  clkit::force_row(test::device(), "invert-small", "invert_small_lanes.cl", "GROUP=64 COLUMNS=2");
  for (size_t n : {19, 32}) EXPECT_TRUE(inverts<float>(n, 7));
  expect_singular_matrices_to_be_found(20);
  clkit::force_row(test::device(), "invert-small", "", "");
}

TEST(Invert, EveryPanelOfALargeDevice) {
  if (!test::device().traits().large) GTEST_SKIP() << "too slow for this device";
  for (size_t n : {1100, 4099}) EXPECT_TRUE(inverts<float>(n, 1));
}

TEST(Invert, TheErrorSaysWhichMatrixAndWhichPivot) {
  const auto a = queue().upload(std::vector<float>{2, 0, 0, 0, 2, 0, 0, 0, 2, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  EXPECT_TRUE(test::fails_with<clkit::SingularMatrix>(
      [&] { clkit::invert(queue(), 3, a, test::poisoned<float>(18)); }, {"matrix 1", "pivot 2"}));
  EXPECT_TRUE(
      test::fails_with([&] { clkit::invert(queue(), 4, a, test::poisoned<float>(18)); }, {"18", "4x4"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::invert(queue(), 3, a, a); }, {"overlap"}));
  clkit::invert(queue(), 0, clkit::Buffer<float>(), clkit::Buffer<float>());
}

TEST(Invert, ExplainsWrongViews) {
  const auto in = test::poisoned<float>(36), out = test::poisoned<float>(36);
  const auto a = clkit::view(in, {4, 3, 3});
  const auto words = test::poisoned<uint32_t>(3);
  const auto inverting = [](const clkit::RawView& from, const clkit::RawView& to) {
    return [=] { clkit::invert(queue(), from, to); };
  };
  EXPECT_TRUE(test::fails_with(inverting(in, out), {"invert: a has the shape 36", "square"}));
  EXPECT_TRUE(test::fails_with(inverting(a.reshaped({4, 9}), out), {"4x9", "square"}));
  EXPECT_TRUE(test::fails_with(inverting(a, out.slice(0, 35)), {"inverse has 35", "4x3x3"}));
  EXPECT_TRUE(test::fails_with(inverting(a, out.as<int32_t>()), {"inverse holds int", "float"}));
  EXPECT_TRUE(test::fails_with(inverting(a, a.transposed()), {"a and inverse overlap"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::invert(queue(), a, out, words); }, {"status has 3", "4"}));

  const auto b = clkit::view(out, {6, 3, 2});
  EXPECT_TRUE(
      test::fails_with([&] { clkit::solve(queue(), a, b, b); }, {"solve", "batch of a is 4", "b is 6"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::solve(queue(), a.at(0, 0), b, b); }, {"b and x overlap"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::solve(queue(), a, out.slice(0, 2), out); }, {"b has 2", "4x3"}));
}

TEST(Invert, ScratchIsLittleMoreThanTheMatrix) {
  const size_t n = test::device().traits().large ? 4096 : 1500;
  clkit::release_scratch(queue());
  ASSERT_TRUE(inverts<float>(n, 1));
  EXPECT_LE(clkit::scratch_bytes(queue()), 1.2 * n * n * sizeof(float));
}

TEST(Solve, LeavesAResidualOfRoundingSize) {
  clkit::Random random(9);
  for (size_t n : {3, 30, 120}) {
    const size_t columns = 5, matrices = 2;
    const std::vector<float> a = random.uniform<float>(matrices * n * n),
                             b = random.uniform<float>(matrices * n * columns);
    const auto solution = test::poisoned<float>(b.size());
    clkit::solve(queue(), n, columns, queue().upload(a), queue().upload(b), solution);

    const std::vector<float> x = queue().download(solution);
    clkit::Comparison comparison;
    for (size_t i = 0; i < b.size(); ++i) {
      const size_t row = i / columns;
      double sum = 0, magnitude = 0;
      for (size_t k = 0; k < n; ++k) {
        const double term = 1.0 * a[row * n + k] * x[(row / n * n + k) * columns + i % columns];
        sum += term, magnitude += std::fabs(term);
      }
      comparison.add(i, sum, b[i], 4 * std::numeric_limits<float>::epsilon() * magnitude);
    }
    EXPECT_TRUE(test::passes(comparison)) << n;
  }
}

}  // namespace
