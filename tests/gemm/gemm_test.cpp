#include "support.hpp"

#include <clkit/algo/gemm/gemm.hpp>
#include <clkit/runtime/queue/queue_state.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

#include <cmath>

namespace {

using clkit::GemmOptions;
using test::queue;

/// Small whole numbers, whose sums are exact in any order. Everything around the matrices is
/// checked too, and is NaN in a and b, so that a stray read shows.
template <class T>
testing::AssertionResult multiplies(size_t m, size_t n, size_t k, GemmOptions options = {}, size_t gap = 0) {
  clkit::Random random(m * 1000003 + n * 1009 + k);
  const auto matrices = [&](size_t rows, size_t columns, size_t& leading, T around) {
    leading = columns + gap;
    std::vector<T> values(gap + options.batch * rows * leading, around);
    for (size_t i = 0; i < options.batch * rows * columns; ++i) {
      values[gap + i / columns * leading + i % columns] = static_cast<T>(random.below(9)) - 4;
    }
    return values;
  };
  const std::vector<T> a =
      matrices(options.transpose_a ? k : m, options.transpose_a ? m : k, options.lda, NAN);
  const std::vector<T> b =
      matrices(options.transpose_b ? n : k, options.transpose_b ? k : n, options.ldb, NAN);
  std::vector<T> c = matrices(m, n, options.ldc, 77), expected = c;

  for (size_t i = 0; i < options.batch * m * n; ++i) {
    const size_t matrix = i / (m * n), row = i / n % m, column = i % n;
    const T* x = a.data() + gap +
                 (options.transpose_a ? matrix * k * options.lda + row : (matrix * m + row) * options.lda);
    const T* y =
        b.data() + gap +
        (options.transpose_b ? (matrix * n + column) * options.ldb : matrix * k * options.ldb + column);
    const size_t x_step = options.transpose_a ? options.lda : 1,
                 y_step = options.transpose_b ? 1 : options.ldb;
    T sum = 0;
    for (size_t depth = 0; depth < k; ++depth) sum += x[depth * x_step] * y[depth * y_step];
    const size_t at = gap + i / n * options.ldc + column;
    expected[at] = options.alpha * sum + options.beta * c[at];
    if (options.beta == 0) c[at] = NAN;
  }

  const auto past_gap = [&](const clkit::Buffer<T>& buffer) {
    return buffer.slice(gap, buffer.size() - gap);
  };
  const clkit::Buffer<T> result = queue().upload(c);
  clkit::gemm(queue(), m, n, k, past_gap(queue().upload(a)), past_gap(queue().upload(b)), past_gap(result),
              options);
  return test::passes(clkit::compare(queue().download(result), expected))
         << " for " << m << " x " << n << " x " << k << ", gap " << gap << ", batch " << options.batch;
}

template <class T>
void sweep(GemmOptions options, int count) {
  clkit::Random random(7);
  const auto side = [&] { return random.below(size_t{2} << random.below(8)); };
  for (int i = 0; i < count; ++i) {
    options.alpha = i % 3 == 0 ? 1 : -0.5;
    options.beta = i % 2 == 0 ? 0 : 2;
    options.batch = i % 5 == 4 ? 3 : 1;
    const size_t step = i % 4 == 1 ? 4 : 1, m = side(), n = side(), k = side();
    ASSERT_TRUE(multiplies<T>(m / step * step, n / step * step, k, options, step * random.below(3)));
  }
}

GemmOptions transposed(bool a, bool b) {
  GemmOptions options;
  options.transpose_a = a;
  options.transpose_b = b;
  return options;
}

TEST(GemmKernels, AnySizeGapAndBatch) { sweep<float>({}, 150); }

TEST(GemmKernels, BothTransposed) { sweep<float>(transposed(true, true), 80); }

TEST(GemmKernels, DoublesWithOneTransposed) {
  if (!test::device().info().has_fp64) GTEST_SKIP() << "the device has no double precision";
  sweep<double>(transposed(true, false), 60);
}

TEST(GemmKernels, SeveralBlocksInEachDirection) {
  EXPECT_TRUE(multiplies<float>(530, 1100, 40));
  EXPECT_TRUE(multiplies<float>(40, 70, 5000));
  GemmOptions accumulating;
  accumulating.beta = 1;
  EXPECT_TRUE(multiplies<float>(256, 128, 900, accumulating));
}

TEST(Gemm, ASmallResultOfALongSum) {
  GemmOptions options = transposed(true, false);
  options.alpha = 2, options.beta = -3;
  EXPECT_TRUE(multiplies<float>(5, 3, 20011, options, 1));
  EXPECT_TRUE(multiplies<float>(17, 40, 1 << 14));
}

TEST(Gemm, ManyShortDots) { EXPECT_TRUE(multiplies<float>(70001, 1, 13)); }

TEST(Gemm, IsCutWhereALaunchMustBeShort) {
  uint64_t& longest = test::device().state().traits.longest_launch;
  const uint64_t usual = std::exchange(longest, 3000);
  GemmOptions options;
  options.alpha = 2, options.beta = -3, options.batch = 3;
  EXPECT_TRUE(multiplies<float>(37, 45, 29, options, 1));
  EXPECT_TRUE(multiplies<float>(3, 2, 2000));

  const clkit::Queue own(test::device());
  const clkit::Buffer<float> a = own.upload(std::vector<float>(20 * 20)), c(test::device(), a.size());
  clkit::gemm(own, 20, 20, 20, a, a, c);
  EXPECT_GE(own.state().unfinished, 4u);  // commands
  longest = usual;
}

TEST(Gemm, LargeTilesOnALargeDevice) {
  if (!test::device().traits().large) GTEST_SKIP() << "only a GPU has kernels for large products";
  GemmOptions accumulating = transposed(true, true);
  accumulating.beta = 1;
  EXPECT_TRUE(multiplies<float>(2200, 2052, 203));
  EXPECT_TRUE(multiplies<float>(2049, 2177, 203));
  EXPECT_TRUE(multiplies<float>(1001, 1003, 850, accumulating, 1));
  EXPECT_TRUE(multiplies<float>(1025, 1028, 500, transposed(true, false)));
}

TEST(Gemm, BatchesOfThinProductsOnALargeDevice) {
  if (!test::device().traits().large) GTEST_SKIP() << "only a GPU has kernels for thin products";
  for (const bool turned : {false, true}) {
    GemmOptions options = transposed(turned, turned);
    options.beta = turned ? 2 : 0;
    options.batch = 2500;
    EXPECT_TRUE(multiplies<float>(13, 23, 55, options, 1));
    EXPECT_TRUE(multiplies<float>(37, 40, 17, options));
    EXPECT_TRUE(multiplies<float>(101, 15, 9, options, 1));
    EXPECT_TRUE(multiplies<float>(12, 12, 12, options));
  }
}

// Without cp.async it is plain OpenCL C, so its logic can be tested anywhere.
TEST(Gemm, ThePipelineOnThisDevice) {
  clkit::force_row(test::device(), "sgemm", "gemm_pipeline.cl",
                   "GROUP=64 TILE_M=32 TILE_N=32 TILE_K=8 ITEM_M=4 ITEM_N=4 STAGES=2 SPREAD=1 RESIDENT=3");
  sweep<float>({}, 60);
  EXPECT_TRUE(multiplies<float>(30, 64, 12001));
  clkit::force_row(test::device(), "sgemm", "", "");
}

TEST(Gemm, ABatchMayShareAnOperand) {
  const auto a = queue().upload(std::vector<float>{1, 2, 3, 4}),
             b = queue().upload(std::vector<float>{10, 1});
  const auto c = test::poisoned<float>(2);
  GemmOptions options;
  options.batch = 2;
  options.stride_b = 0;
  clkit::gemm(queue(), 1, 1, 2, a, b, c, options);
  EXPECT_EQ(queue().download(c), (std::vector<float>{12, 34}));
}

TEST(Gemm, AnAlphaOfZeroReadsNeitherInput) {
  const auto nans = test::poisoned<float>(1), c = queue().upload(std::vector<float>{3});
  GemmOptions options;
  options.alpha = 0;
  options.beta = 2;
  clkit::gemm(queue(), 1, 1, 1, nans, nans, c, options);
  EXPECT_EQ(queue().download(c)[0], 6);
}

TEST(Gemm, ARepeatedCallAllocatesNothing) {
  ASSERT_TRUE(multiplies<float>(100, 100, 3000));
  const size_t bytes = clkit::scratch_bytes(queue());
  ASSERT_TRUE(multiplies<float>(100, 100, 3000));
  EXPECT_EQ(clkit::scratch_bytes(queue()), bytes);
}

TEST(Gemm, MistakesAreNamed) {
  const clkit::Buffer<float> six(test::device(), 6), other(test::device(), 9);
  GemmOptions narrow;
  narrow.lda = 2;
  EXPECT_TRUE(test::fails_with([&] { clkit::gemm(queue(), 3, 2, 3, six, six, other); },
                               {"a is stored as 3 x 3", "6 elements", "9 are needed"}));
  EXPECT_TRUE(
      test::fails_with([&] { clkit::gemm(queue(), 2, 2, 3, six, six, other, narrow); }, {"lda is only 2"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::gemm(queue(), 2, 2, 3, six, other, six); }, {"c overlaps"}));
}

TEST(Gemm, OverlapsWithGapsAreRefused) {
  const clkit::Buffer<float> all(test::device(), 256), other(test::device(), 256);
  GemmOptions batched;
  batched.batch = 2;
  batched.stride_c = 8;
  EXPECT_TRUE(test::fails_with([&] { clkit::gemm(queue(), 4, 4, 4, other, other, all, batched); },
                               {"elements of c share a place"}));
  GemmOptions wide;
  wide.lda = wide.ldc = 16;
  EXPECT_TRUE(test::fails_with([&] { clkit::gemm(queue(), 8, 8, 8, all, other, all.slice(4, 200), wide); },
                               {"c overlaps a"}));
}

TEST(Gemm, BlocksOfOneMatrixMayInterleave) {
  const auto all =
      clkit::view(queue().upload(std::vector<float>{1, 2, 5, 6, 0, 0, 3, 4, 7, 8, 0, 0}), {2, 6});
  clkit::gemm(queue(), all.sliced(1, 0, 2), all.sliced(1, 2, 4), all.sliced(1, 4, 6));
  EXPECT_EQ(queue().download(all.buffer), (std::vector<float>{1, 2, 5, 6, 19, 22, 3, 4, 7, 8, 43, 50}));
}

TEST(Gemm, ViewsAreTransposedByTheOptionsToo) {
  const auto a = clkit::view(queue().upload(std::vector<float>{1, 2, 3, 4, 5, 6}), {2, 3});
  const auto c = test::poisoned<float>(4);
  clkit::gemm(queue(), a.transposed(), a, c, transposed(true, true));
  EXPECT_EQ(queue().download(c), (std::vector<float>{14, 32, 32, 77}));
}

TEST(Gemm, AColumnMajorResultTakesNoMoreScratch) {
  const clkit::Queue own(test::device());
  const auto a = clkit::view(own.upload(std::vector<float>(10000, 1)), {100, 100});
  const auto c = clkit::view(test::poisoned<float>(10000), {100, 100});
  queue().finish();
  clkit::gemm(own, a, a, c);
  const size_t bytes = clkit::scratch_bytes(own);
  clkit::gemm(own, a.transposed(), a.transposed(), c.transposed());
  EXPECT_EQ(clkit::scratch_bytes(own), bytes);
}

TEST(Gemm, MistakesInViewsAreNamed) {
  const auto floats = [](const clkit::Shape& shape) {
    return clkit::view(clkit::Buffer<float>(test::device(), 60), shape);
  };
  const auto fails = [](const clkit::RawView& a, const clkit::RawView& b, const clkit::RawView& c,
                        const char* phrase, const GemmOptions& options = {}) {
    return test::fails_with([&] { clkit::gemm(queue(), a, b, c, options); }, {"gemm: ", phrase});
  };
  const auto a = floats({2, 3}), b = floats({3, 4}), c = floats({2, 4});
  EXPECT_TRUE(fails(a, floats({5, 4}), c, "b has the shape 5x4, but needs 3x4"));
  EXPECT_TRUE(fails(a.buffer, b, c, "needs at least 2 axes"));
  EXPECT_TRUE(fails(floats({5, 2, 3}), b, c, "c has the shape 2x4, but needs 5x2x4"));
  EXPECT_TRUE(fails(floats({5, 2, 3}), floats({2, 3, 4}), c, "a's batch is 5"));
  EXPECT_TRUE(fails(a, b, floats({1, 4}).broadcast_to({2, 4}), "share a place"));
  EXPECT_TRUE(fails(a, b, c.buffer.as<clkit::half>(), "c holds half, but must hold float"));
  const auto shorts = clkit::view(a.buffer.as<uint16_t>(), {3, 3});
  EXPECT_TRUE(fails(shorts, shorts, c, "a holds ushort"));
  EXPECT_TRUE(fails(clkit::view(a.buffer.as<clkit::bfloat16>(), {2, 3}), shorts, c, "but a holds bfloat16"));
  GemmOptions batched;
  batched.batch = 2;
  EXPECT_TRUE(fails(a, b, c, "Views have their own steps and batch", batched));
}

}  // namespace
