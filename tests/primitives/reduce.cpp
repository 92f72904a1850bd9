#include "arrays.hpp"

#include <numeric>

namespace {

using clkit::Operator;
using test::Guarded;
using test::queue;

template <class T, class Combine>
void sweep(const std::vector<size_t>& sizes, const Operator& op, T identity, Combine combine) {
  clkit::Random random(1);
  for (size_t n : sizes) {
    const std::vector<T> values = test::exact_values<T>(n, random);
    const Guarded<T> result(1);
    clkit::reduce(queue(), Guarded(values).buffer, result.buffer, op);
    ASSERT_TRUE(result.holds({std::accumulate(values.begin(), values.end(), identity, combine)}))
        << "n = " << n;
  }
}

template <class T>
void sweep_extremes() {
  using Limits = std::numeric_limits<T>;
  const T top = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const T bottom = Limits::has_infinity ? -top : Limits::lowest();
  sweep(test::few_sizes(), Operator::min(), top, [](T a, T b) { return std::min(a, b); });
  sweep(test::few_sizes(), Operator::max(), bottom, [](T a, T b) { return std::max(a, b); });
}

template <class T>
void sweep_dot(const std::vector<size_t>& sizes) {
  clkit::Random random(2);
  for (size_t n : sizes) {
    const std::vector<T> a = random.uniform<T>(n, -9, 9), b = random.uniform<T>(n, -9, 9);
    double expected = 0, magnitude = 0;
    for (size_t i = 0; i < n; ++i) expected += 1.0 * a[i] * b[i], magnitude += std::abs(1.0 * a[i] * b[i]);
    ASSERT_NEAR(clkit::dot(queue(), Guarded(a).buffer, queue().upload(b)), expected,
                4 * std::numeric_limits<T>::epsilon() * magnitude)
        << "n = " << n;
  }
}

TEST(ReduceKernels, SumsEverySize) {
  sweep<float>(test::sizes(), Operator::sum(), 0, test::wrapping_sum<float>);
}

TEST(ReduceKernels, TakesTheUsersOperator) {
  // On vectors, `> 0` would give -1 for true.
  sweep<int64_t>(test::sizes(), Operator("(a ^ b) * (1 > 0 || a > 0)", "0"), 0, std::bit_xor<>());
}

TEST(ReduceKernels, DotOfEverySize) { sweep_dot<float>(test::sizes()); }

TEST(ReduceKernels, SameBitsOnEveryRunAndAtEveryOffset) {
  const std::vector<float> values = clkit::Random(3).uniform<float>(test::sizes().back());
  const float first = clkit::reduce(queue(), queue().upload(values));
  EXPECT_NEAR(first, std::accumulate(values.begin(), values.end(), 0.0), 1e-5 * std::sqrt(values.size()));
  for (size_t shift = 0; shift < 4; ++shift) {
    const Guarded<float> in(values.size(), shift);
    queue().write(values, in.buffer);
    EXPECT_EQ(clkit::reduce(queue(), in.buffer), first);
  }
}

TEST(ReduceKernels, OtherTypesAndOperators) {
  if (!test::tries_every_variant())
    return sweep<int32_t>({1000}, Operator::sum(), 0, test::wrapping_sum<int32_t>);
  sweep<int32_t>(test::sizes(), Operator::sum(), 0, test::wrapping_sum<int32_t>);
  sweep<uint64_t>(test::few_sizes(), Operator::sum(), 0, test::wrapping_sum<uint64_t>);
  sweep<double>(test::few_sizes(), Operator::sum(), 0, test::wrapping_sum<double>);
  sweep_extremes<uint32_t>();
  sweep_extremes<int64_t>();
  sweep_extremes<double>();
  sweep_dot<int32_t>(test::few_sizes());
  sweep_dot<double>(test::few_sizes());
}

TEST(Reduce, MinimumAndMaximum) {
  sweep_extremes<int32_t>();
  sweep_extremes<float>();
}

TEST(Reduce, NanAndInfinityReachTheResult) {
  for (size_t place : {0, 777, 4999}) {
    std::vector<float> values(5000, 1);
    values[place] = -INFINITY;
    EXPECT_EQ(clkit::reduce(queue(), queue().upload(values)), -INFINITY);
    EXPECT_EQ(clkit::reduce(queue(), queue().upload(values), Operator::min()), -INFINITY);
    values[place] = NAN;
    for (const Operator& op : {Operator::sum(), Operator::min(), Operator::max()}) {
      EXPECT_TRUE(std::isnan(clkit::reduce(queue(), queue().upload(values), op)));
    }
  }
}

TEST(Reduce, TakesABufferWithoutADevice) { EXPECT_EQ(clkit::reduce(queue(), clkit::Buffer<float>()), 0); }

TEST(Reduce, NamesMistakes) {
  const clkit::Buffer<float> three(test::device(), 3), two = three.slice(0, 2);
  EXPECT_TRUE(
      test::fails_with([&] { clkit::dot(queue(), three, two); }, {"dot: b has 2 elements", "needs 3"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::reduce(queue(), three, two); }, {"result has 2", "slice()"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::reduce(queue(), three, Operator("a + b", "")); }, {"identity"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::reduce(queue(), three, Operator("a + c", "0")); }, {"'c'"}));
}

}  // namespace
