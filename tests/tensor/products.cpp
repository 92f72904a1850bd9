// Each test keeps to few variants of the kernels, since each is a compilation.

#include "exact.hpp"

#include <clkit/algo/gemm/product.hpp>
#include <clkit/runtime/workspace.hpp>

namespace {

using clkit::bfloat16;
using clkit::half;
using clkit::Precision;
using test::Case;
using test::is_exact;
using test::options_for;

constexpr size_t aligned = 8, unaligned = 1;
constexpr size_t largest_block = 2000;

template <class In, class Out = In>
void sweep(const clkit::GemmOptions& options, size_t step, size_t least = 1) {
  for (const Case& c : test::varied_cases(options, step, 24, least)) ASSERT_TRUE((is_exact<In, Out>(c)));
}

TEST(TensorKernels, Halves) { sweep<half>(options_for("NN"), aligned); }

TEST(TensorKernels, UnalignedBfloat16s) { sweep<bfloat16>(options_for("NN"), unaligned); }

TEST(Tensor, TransposedHalvesIntoFloats) { sweep<half, float>(options_for("TT"), aligned); }

TEST(Tensor, TransposedBfloat16sIntoFloats) { sweep<bfloat16, float>(options_for("TT"), unaligned); }

TEST(Tensor, Tf32) { sweep<float>(options_for("NN", Precision::tf32), aligned); }

TEST(Tensor, Split) { sweep<float>(options_for("NN", Precision::split), unaligned, 128); }

TEST(Tensor, SixteenBitInputsAreSummedInFloats) {
  // A sum in half precision would stop growing at 2048, and one in bfloat16 at 256.
  const size_t k = 5000;
  const auto ones = test::queue().upload(std::vector<half>(k, half(1)));
  const auto sum = test::poisoned<half>(1);
  clkit::gemm(test::queue(), 1, 1, k, ones, ones, sum);
  EXPECT_EQ(test::queue().download(sum)[0], 5000);
}

TEST(Tensor, ALongKWithFewTiles) {
  Case c{40, 72, 20000};
  c.options.alpha = 0.25;
  c.options.beta = -1;
  c.options.batch = 2;
  EXPECT_TRUE(is_exact<half>(c));
  c.k += 1, c.options.batch = 1;  // a CPU's cores share this k, and one step is left over
  EXPECT_TRUE(is_exact<half>(c));
}

TEST(Tensor, AnEmptySumOnlyScalesC) {
  Case c{5, 7, 0};
  c.options.beta = 2;
  EXPECT_TRUE(is_exact<half>(c));
  EXPECT_TRUE(is_exact<bfloat16>(c));
}

TEST(Tensor, ARepeatedCallAllocatesNothing) {
  ASSERT_TRUE(is_exact<half>({100, 100, 300}));
  const size_t bytes = clkit::scratch_bytes(test::queue());
  ASSERT_TRUE(is_exact<half>({100, 100, 300}));
  EXPECT_EQ(clkit::scratch_bytes(test::queue()), bytes);
}

TEST(Tensor, AProductTooLargeForScratchMemoryGoesInBlocks) {
  const auto in_blocks = [](const Case& c, const auto& a, const auto& b, const auto& result) {
    const clkit::GemmOptions& o = c.options;
    const clkit::detail::Checks checks(test::device(), "gemm");
    const clkit::detail::Product whole{
        matrices_in(checks, "a", a, {o.batch, c.m, c.k}, o.transpose_a, o.lda, o.stride_a),
        matrices_in(checks, "b", b, {o.batch, c.k, c.n}, o.transpose_b, o.ldb, o.stride_b),
        matrices_in(checks, "c", result, {o.batch, c.m, c.n}, false, o.ldc, o.stride_c),
        o.alpha,
        o.beta,
        o.precision,
        o.sharing_bytes};
    clkit::GemmOptions scaling;
    scaling.beta = o.beta;
    for (const clkit::detail::Product& block : cut_product(whole, largest_block)) {
      EXPECT_LE(std::max({block.a.size(), block.b.size(), block.c.size()}), largest_block);
      clkit::gemm(test::queue(), block.a, block.b, block.c, scaling);
    }
  };
  for (const char* transposes : {"NN", "TT"}) {
    Case c{75, 530, 30, options_for(transposes), unaligned, 1};
    c.options.batch = 3;
    c.options.beta = 1;
    EXPECT_TRUE((is_exact<bfloat16, float>(c, in_blocks)));
  }
}

// Elsewhere, these calls reach the kernels that tests/gemm covers.
class TensorCoreKernels : public testing::Test {
  void SetUp() override {
    if (test::device().traits().nvidia_sm < 80) GTEST_SKIP() << "the device has no tensor cores";
  }
};

TEST_F(TensorCoreKernels, OneOperandTransposed) {
  sweep<half>(options_for("NT"), aligned);
  sweep<bfloat16, float>(options_for("TN"), aligned);
}

TEST_F(TensorCoreKernels, Tf32) {
  sweep<float>(options_for("NN", Precision::tf32), aligned);
  sweep<float>(options_for("TN", Precision::tf32), aligned);
  sweep<float>(options_for("NT", Precision::tf32), aligned);
  EXPECT_TRUE(is_exact<float>({40, 72, 20000, options_for("NN", Precision::tf32)}));
}

TEST_F(TensorCoreKernels, Split) { sweep<float>(options_for("TT", Precision::split), aligned, 128); }

TEST_F(TensorCoreKernels, Doubles) {
  sweep<double>(options_for("NN"), aligned);
  sweep<double>(options_for("TT"), unaligned);
}

TEST_F(TensorCoreKernels, DoublesInThinTilesAndBetweenWaves) {
  for (const char* transposes : {"NT", "TN"}) {
    for (const size_t k : {7, 130}) {
      EXPECT_TRUE(is_exact<double>({9001, 5, k, options_for(transposes), unaligned, 1}));
      EXPECT_TRUE(is_exact<double>({16, 9001, k, options_for(transposes), aligned, 1}));
    }
    EXPECT_TRUE(is_exact<double>({1051, 1024, 300, options_for(transposes), unaligned, 1}));
  }
}

TEST_F(TensorCoreKernels, NarrowAndShallowProducts) {
  for (const size_t side : {17, 20, 26, 32}) {
    for (const size_t step : {aligned, unaligned}) {
      EXPECT_TRUE(is_exact<half>({1001, side, 40, {}, step, 1}));
      EXPECT_TRUE(is_exact<half>({side, 1004, 250, {}, step, 1}));
    }
  }
}

TEST_F(TensorCoreKernels, RowsThatStartAtWords) {
  for (const size_t step : {2, 4}) {
    sweep<half>(options_for("NN"), step);
    EXPECT_TRUE(is_exact<float>({202, 90, 74, options_for("TN", Precision::tf32), step, 1}));
  }
}

TEST_F(TensorCoreKernels, LargeResultsWhoseRowsStraddleSectors) {
  for (const size_t n : {3075, 3330, 3068}) {
    EXPECT_TRUE(is_exact<half>({4003, n, 3, options_for("NT"), unaligned, 1}));
    EXPECT_TRUE((is_exact<half, float>({4003, n, 3, options_for("NT"), unaligned, 1})));
  }
}

TEST_F(TensorCoreKernels, MoreTilesThanMultiprocessors) {
  Case many{250, 504, 70};
  many.options.batch = 70;
  EXPECT_TRUE(is_exact<half>(many));
  EXPECT_TRUE(is_exact<half>({4100, 2312, 136}));
}

TEST_F(TensorCoreKernels, LargeOperandsThatStraddleCacheLines) {
  Case c{2056, 2051, 1027, {}, aligned, 1};
  c.options.batch = 2;
  EXPECT_TRUE(is_exact<half>(c));
}

TEST_F(TensorCoreKernels, LargeTilesOfOtherTypes) {
  Case c{2001, 2044, 130, options_for("TT"), aligned, 1};
  c.options.beta = 1;
  EXPECT_TRUE(is_exact<double>(c));
  c.options.precision = Precision::tf32;
  EXPECT_TRUE(is_exact<float>(c));
  c.options.precision = Precision::split;
  EXPECT_TRUE(is_exact<float>(c));
}

}  // namespace
