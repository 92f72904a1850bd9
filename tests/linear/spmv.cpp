#include "fenced.hpp"

#include <clkit/algo/spmv/shares.hpp>
#include <clkit/algo/spmv/spmv.hpp>

#include <cmath>

namespace {

using clkit::SpmvOptions;
using test::queue;
using Indices = std::vector<uint32_t>;

Indices starts_of(const std::vector<size_t>& row_lengths) {
  Indices starts = {0};
  for (const size_t length : row_lengths) starts.push_back(starts.back() + length);
  return starts;
}

/// The first and last elements of x are not finite, and must spoil only the rows that use them.
template <class T>
testing::AssertionResult multiplies(const std::vector<size_t>& row_lengths, size_t columns,
                                    SpmvOptions options) {
  const size_t rows = row_lengths.size();
  clkit::Random random(rows);
  const Indices starts = starts_of(row_lengths);
  Indices indices = random.uniform<uint32_t>(starts.back(), 1, columns - 2);
  if (indices.size() > 100) indices[50] = 0, indices[99] = columns - 1;
  const std::vector<T> values = whole_numbers<T>(random, indices.size());
  std::vector<T> x = whole_numbers<T>(random, columns), y = whole_numbers<T>(random, rows), expected(rows);
  x.front() = NAN;
  x.back() = INFINITY;
  for (size_t row = 0; row < rows; ++row) {
    double sum = 0;
    for (size_t i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[indices[i]];
    expected[row] = options.alpha * sum + options.beta * y[row];
    if (options.beta == 0) y[row] = NAN;
  }

  const clkit::CsrMatrix a(queue(), rows, columns, Fenced(starts, 1).slice, Fenced(indices, 2).slice,
                           Fenced(values, 3).slice);
  const Fenced<T> result(y, 5);
  clkit::spmv(queue(), a, Fenced(x, 7).slice, result.slice, options);
  return same_numbers(result.download(), expected)
         << " for " << rows << " rows, " << values.size() << " entries";
}

template <class T>
void sweep(int count) {
  clkit::Random random(1);
  for (int i = 0; i < count; ++i) {
    std::vector<size_t> lengths(any_size(random, i % 2 == 0 ? 12 : 7), i % 41);
    for (size_t& length : lengths) length = i % 5 == 0 ? length : any_size(random, i % 2 == 0 ? 5 : 13);
    ASSERT_TRUE(
        multiplies<T>(lengths, 3 + any_size(random, 12), i % 3 == 0 ? SpmvOptions{-0.5, 2} : SpmvOptions{}));
  }
  std::vector<size_t> lengths(100000, 0);
  lengths[0] = 40000, lengths[7] = 5, lengths[8] = 300001, lengths.back() = 32769;
  EXPECT_TRUE(multiplies<T>(lengths, 1000, {2, 1}));
}

TEST(SpmvKernels, MultipliesRowsOfEveryLength) {
  sweep<float>(has_target(clkit::Target::mali) ? 10 : 150);  // Mali has the portable kernel
}

TEST(Spmv, MultipliesDoubles) {
  if (!test::device().info().has_fp64) GTEST_SKIP() << "the device has no double precision";
  sweep<double>(10);
}

TEST(Spmv, SharesOutALongRow) {
  const auto dealt = clkit::detail::deal_shares(starts_of({1, 2, 4000, 0, 99, 2}), 100, 8);
  ASSERT_EQ(dealt.shares.size(), 13);
  EXPECT_EQ(dealt.pieces, 10);
  for (const clkit::detail::CsrShare& share : dealt.shares)
    EXPECT_LE(share.entries, share.rows == 0 ? 400 : 100);
}

TEST(Spmv, ExplainsWrongIndicesAndBuffers) {
  const clkit::Buffer<float> values(test::device(), 3), x(test::device(), 4);
  const auto matrix = [&](const Indices& starts, const Indices& indices) {
    return [=] {
      return clkit::CsrMatrix(queue(), 2, 4, queue().upload(starts), queue().upload(indices), values);
    };
  };
  EXPECT_TRUE(test::fails_with(matrix({0, 3}, {0, 1, 2}), {"row_starts has 2", "3"}));
  EXPECT_TRUE(test::fails_with(matrix({1, 2, 4}, {0, 1, 2}), {"begins with 1"}));
  EXPECT_TRUE(test::fails_with(matrix({0, 4, 3}, {0, 1, 2}), {"falls from 4 to 3 at index 2"}));
  EXPECT_TRUE(test::fails_with(matrix({0, 1, 2}, {0, 1, 2}), {"ends with 2", "3 values"}));
  EXPECT_TRUE(test::fails_with(matrix({0, 1, 3}, {0, 4, 9}), {"column_indices[1] is 4", "4 columns"}));

  const clkit::CsrMatrix<float> a = matrix({0, 1, 3}, {0, 1, 3})();
  EXPECT_TRUE(test::fails_with([&] { clkit::spmv(queue(), a, x, values); }, {"y has 3", "2"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::spmv(queue(), a, x, x.slice(0, 2)); }, {"overlap"}));
}

}  // namespace
