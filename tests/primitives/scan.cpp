#include "arrays.hpp"

namespace {

using clkit::Operator;
using test::Guarded;
using test::queue;

/// Both scans of each size: the exclusive one into another buffer, and the inclusive one in place.
template <class T, class Combine>
void sweep(const std::vector<size_t>& sizes, const Operator& op, T identity, Combine combine) {
  clkit::Random random(1);
  for (size_t n : sizes) {
    const std::vector<T> values = test::exact_values<T>(n, random);
    std::vector<T> totals = {identity};
    for (T value : values) totals.push_back(combine(totals.back(), value));

    const Guarded<T> in(values), out(n, n % 5 == 0);
    clkit::exclusive_scan(queue(), in.buffer, out.buffer, {op});
    ASSERT_TRUE(out.holds({totals.begin(), totals.end() - 1}));
    clkit::inclusive_scan(queue(), in.buffer, in.buffer, {op});
    ASSERT_TRUE(in.holds({totals.begin() + 1, totals.end()}));
  }
}

TEST(ScanKernels, SumsEverySize) {
  sweep<int32_t>(test::sizes(), Operator::sum(), 0, test::wrapping_sum<int32_t>);
}

// The two halves of a value are the function x -> (high | 1) * x + low, and the operator composes two.
const Operator compose("upsample((uint)((a >> 32 | 1) * (b >> 32 | 1)), (uint)(a * (b >> 32 | 1) + b))",
                       "1ul << 32");
constexpr uint64_t same_function = uint64_t{1} << 32;

uint64_t composed(uint64_t a, uint64_t b) {
  return (a >> 32 | 1) * (b >> 32 | 1) << 32 | static_cast<uint32_t>(a * (b >> 32 | 1) + b);
}

TEST(ScanKernels, KeepsTheOrderOfOperands) { sweep(test::sizes(), compose, same_function, composed); }

TEST(ScanKernels, ManyColumnsInOnePass) {
  const size_t rows = 301, columns = 40 * test::device().info().compute_units + 3;
  clkit::Random random(3);
  const std::vector<uint64_t> values = test::exact_values<uint64_t>(rows * columns, random);
  std::vector<uint64_t> totals(columns, same_function);
  for (uint64_t value : values) totals.push_back(composed(totals[totals.size() - columns], value));

  const Guarded<uint64_t> in(values), out(values.size());
  const auto matrix = clkit::view(in.buffer, {rows, columns});
  clkit::exclusive_scan(queue(), matrix, clkit::Axes{0}, clkit::view(out.buffer, {rows, columns}), {compose});
  ASSERT_TRUE(out.holds({totals.begin(), totals.end() - columns}));
  clkit::inclusive_scan(queue(), matrix, clkit::Axes{0}, matrix, {compose});
  ASSERT_TRUE(in.holds({totals.begin() + columns, totals.end()}));
}

TEST(ScanKernels, GroupsThatDoNotWaitTotalTheMissingTiles) {
  clkit::force_row(test::device(), "scan-long", "scan_gpu.cl", "WINDOW=4 PATIENCE=0");
  sweep<int32_t>({100'003}, Operator::sum(), 0, test::wrapping_sum<int32_t>);
  clkit::force_row(test::device(), "scan-long", "", "");
}

TEST(Scan, FloatsCanBeReproducible) {
  const std::vector<float> values = clkit::Random(2).uniform<float>(test::sizes().back(), 0, 1);
  const Guarded<float> in(values), out(values.size());
  clkit::ScanOptions options;
  options.reproducible = true;
  clkit::inclusive_scan(queue(), in.buffer, out.buffer, options);
  const std::vector<float> first = queue().download(out.buffer);

  std::vector<double> expected(values.begin(), values.end());
  for (size_t i = 1; i < expected.size(); ++i) expected[i] += expected[i - 1];
  EXPECT_TRUE(test::passes(clkit::compare(first, expected, {0, 1e-5})));
  for (int run = 0; run < 5; ++run) {
    clkit::inclusive_scan(queue(), in.buffer, out.buffer, options);
    ASSERT_TRUE(out.holds(first));
  }
}

TEST(Scan, NanAndInfinitySpoilOnlyWhatFollows) {
  std::vector<float> values(5000, 1);
  values[3000] = INFINITY;
  values[4000] = NAN;
  const clkit::Buffer<float> buffer = queue().upload(values);
  clkit::exclusive_scan(queue(), buffer, buffer);
  values = queue().download(buffer);
  for (size_t i = 0; i < values.size(); ++i) {
    ASSERT_TRUE(i > 4000 ? std::isnan(values[i]) : values[i] == (i > 3000 ? INFINITY : i)) << "at " << i;
  }
}

TEST(Scan, OtherTypesAndOperators) {
  sweep<int32_t>(test::few_sizes(), Operator::max(), INT32_MIN, [](int a, int b) { return std::max(a, b); });
  if (!test::tries_every_variant()) return;
  sweep<int64_t>(test::few_sizes(), Operator::sum(), 0, test::wrapping_sum<int64_t>);
  sweep<float>(test::few_sizes(), Operator::sum(), 0, test::wrapping_sum<float>);
  sweep<double>(test::few_sizes(), Operator::min(), INFINITY,
                [](double a, double b) { return std::min(a, b); });
}

TEST(Scan, NamesMistakes) {
  const clkit::Buffer<int> all(test::device(), 9), front = all.slice(0, 5), back = all.slice(4, 5);
  EXPECT_TRUE(
      test::fails_with([&] { clkit::exclusive_scan(queue(), all, front); }, {"out has 5", "needs 9"}));
  EXPECT_TRUE(
      test::fails_with([&] { clkit::inclusive_scan(queue(), front, back); }, {"inclusive_scan", "overlap"}));
}

}  // namespace
