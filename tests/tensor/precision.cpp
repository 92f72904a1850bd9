// What each precision promises for floats. Without tensor cores all are fp32, which keeps every promise.

#include "exact.hpp"

#include <cfloat>

namespace {

using clkit::Precision;

constexpr size_t side = 128;  // the least that is split

/// The product of side x k and k x side.
std::vector<float> multiply(const std::vector<float>& a, const std::vector<float>& b, Precision precision) {
  const auto c = test::poisoned<float>(side * side);
  clkit::gemm(test::queue(), side, side, a.size() / side, test::queue().upload(a), test::queue().upload(b), c,
              test::options_for("NN", precision));
  return test::queue().download(c);
}

std::vector<float> identity() {
  std::vector<float> matrix(side * side);
  for (size_t i = 0; i < side; ++i) matrix[i * side + i] = 1;
  return matrix;
}

/// Each input passes through a product with the identity, as either operand.
void expect_inputs_kept_to(double relative_error, Precision precision) {
  clkit::Random random(3);
  std::vector<float> values = random.uniform<float>(side * side, 1, 2);
  for (float& value : values)
    value = std::ldexp(random.below(2) ? value : -value, static_cast<int>(random.below(226)) - 100);
  EXPECT_TRUE(
      test::passes(clkit::compare(multiply(values, identity(), precision), values, {0, relative_error})));
  EXPECT_TRUE(
      test::passes(clkit::compare(multiply(identity(), values, precision), values, {0, relative_error})));
}

// Truncation would lose up to twice as much.
TEST(PrecisionKernels, Tf32RoundsItsInputsToNearest) { expect_inputs_kept_to(0x1p-11, Precision::tf32); }

TEST(PrecisionKernels, SplitKeepsTwentyBitsAtAnyScale) { expect_inputs_kept_to(0x1p-20, Precision::split); }

// With terms of one sign, the truncation in the tensor cores would add up to about 1e-4.
TEST(PrecisionKernels, SplitDoesNotDriftOverALongSum) {
  constexpr size_t k = 8192, batch = 70;  // enough tiles that k is not cut into slices
  clkit::Random random(4);
  const std::vector<float> a = random.uniform<float>(side * k, 0, 1),
                           b = random.uniform<float>(k * side, 0, 1);
  clkit::GemmOptions options = test::options_for("NN", Precision::split);
  options.batch = test::device().traits().large ? batch : 1;
  options.stride_a = options.stride_b = 0;
  const auto c = test::poisoned<float>(options.batch * side * side);
  clkit::gemm(test::queue(), side, side, k, test::queue().upload(a), test::queue().upload(b), c, options);

  std::vector<double> first_row(side);
  for (size_t i = 0; i < k * side; ++i) first_row[i % side] += double{a[i / side]} * b[i];
  EXPECT_TRUE(test::passes(clkit::compare(test::queue().download(c.slice(0, side)), first_row, {0, 6e-6})));
}

TEST(PrecisionKernels, SplitTreatsTheExtremesAsFp32Does) {
  std::vector<float> a(side * side), b(side * side, 0.3f);
  a[0] = INFINITY;
  a[side] = -INFINITY;
  a[2 * side] = NAN;
  a[3 * side] = FLT_MAX;
  const std::vector<float> c = multiply(a, b, Precision::split);
  EXPECT_EQ(c[0], INFINITY);
  EXPECT_EQ(c[side], -INFINITY);
  EXPECT_TRUE(std::isnan(c[2 * side]));
  EXPECT_NEAR(c[3 * side] / FLT_MAX, 0.3, 1e-5);
  EXPECT_EQ(c[4 * side], 0);
}

}  // namespace
