// transpose, gemv and convolve_separable.

#include "fenced.hpp"

#include <clkit/algo/convolve/convolve.hpp>
#include <clkit/algo/gemv/gemv.hpp>
#include <clkit/algo/transpose/transpose.hpp>
#include <clkit/runtime/workspace.hpp>

#include <algorithm>
#include <cmath>

namespace {

using clkit::GemvOptions;
using clkit::Target;
using test::queue;

/// Random bits, which as floats include NaNs of every kind, must arrive unchanged.
template <class T>
testing::AssertionResult transposes(size_t rows, size_t columns, size_t batch, size_t margin) {
  const size_t count = batch * rows * columns;
  const std::vector<uint8_t> bytes = clkit::Random(count).uniform<uint8_t>(count * sizeof(T));
  const Fenced<T> in(count, margin), out(count, margin);
  queue().write(bytes, in.slice.template as<uint8_t>());
  clkit::transpose(queue(), rows, columns, in.slice, out.slice, batch);

  const std::vector<T> got = out.download();
  for (size_t i = 0; i < count; ++i) {
    const size_t matrix = i / (rows * columns), row = i / columns % rows, column = i % columns;
    const void* moved = &got[(matrix * columns + column) * rows + row];
    if (std::memcmp(moved, &bytes[i * sizeof(T)], sizeof(T)) == 0) continue;
    return testing::AssertionFailure()
           << "element " << i << " of " << batch << " x " << rows << " x " << columns;
  }
  return testing::AssertionSuccess();
}

template <class T>
void sweep_transposes(int count) {
  clkit::Random random(1);
  for (int i = 0; i < count; ++i) {
    const size_t step = i % 3 == 0 ? 16 : 1, rows = any_size(random, 9), columns = any_size(random, 9);
    ASSERT_TRUE(
        transposes<T>(rows / step * step, columns / step * step, i % 4 == 0 ? 3 : 1, i % 5 == 0 ? 3 : 16));
  }
}

TEST(TransposeKernels, MovesEveryShape) {
  sweep_transposes<float>(250);
  EXPECT_TRUE(transposes<float>(2, 3, 70001, 1));
  EXPECT_TRUE(transposes<float>(300001, 2, 1, 1));
}

TEST(Transpose, MovesElementsOfEverySize) {
  sweep_transposes<uint8_t>(40);
  sweep_transposes<clkit::half>(40);
  sweep_transposes<double>(40);
  sweep_transposes<clkit::float4>(40);
}

TEST(Transpose, ExplainsWrongBuffers) {
  const clkit::Buffer<float> a(test::device(), 12), b(test::device(), 12);
  EXPECT_TRUE(test::fails_with([&] { clkit::transpose(queue(), 3, 5, a, b); }, {"in has 12", "15"}));
  EXPECT_TRUE(
      test::fails_with([&] { clkit::transpose(queue(), 3, 2, a.slice(0, 6), b); }, {"out", "slice()"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::transpose(queue(), 3, 4, a, a); }, {"overlap"}));
}

/// The gaps between rows are NaN, as is y if it must not be read.
template <class T>
testing::AssertionResult multiplies(size_t m, size_t n, GemvOptions options, size_t gap, size_t margin) {
  clkit::Random random(m * 1009 + n);
  const size_t rows = options.transpose_a ? n : m, columns = options.transpose_a ? m : n;
  options.lda = columns + gap;
  std::vector<T> a = whole_numbers<T>(random, rows * options.lda), y = whole_numbers<T>(random, m),
                 expected(m);
  const std::vector<T> x = whole_numbers<T>(random, n);
  for (size_t row = 0; row < rows; ++row) std::fill_n(a.begin() + row * options.lda + columns, gap, NAN);
  for (size_t i = 0; i < m; ++i) {
    double sum = 0;
    for (size_t j = 0; j < n; ++j)
      sum += a[options.transpose_a ? j * options.lda + i : i * options.lda + j] * x[j];
    expected[i] = options.alpha * sum + options.beta * y[i];
    if (options.beta == 0) y[i] = NAN;
  }
  if (options.alpha == 0) std::fill(a.begin(), a.end(), NAN);

  const Fenced<T> result(y, margin);
  clkit::gemv(queue(), m, n, Fenced<T>(a, margin).slice, Fenced<T>(x, margin).slice, result.slice, options);
  return same_numbers(result.download(), expected)
         << " for " << m << " x " << n << (options.transpose_a ? " transposed" : "") << ", gap " << gap;
}

template <class T>
void sweep_products(int count) {
  clkit::Random random(2);
  for (int i = 0; i < count; ++i) {
    const GemvOptions options{i % 11 == 0 ? 0 : i % 5 < 2 ? -0.5 : 1, i % 7 < 3 ? 2.0 : 0.0, i % 2 == 1};
    const size_t step = i % 3 == 0 ? 4 : 1, m = any_size(random, 10), n = any_size(random, 10);
    ASSERT_TRUE(multiplies<T>(m / step * step, n / step * step, options, step * random.below(2), step * 3));
  }
  // Few long sums are cut into parts, and many short ones share a group.
  for (const bool transposed : {false, true}) {
    for (const auto& [m, n] : {std::pair(3, 200001), {8, 100000}, {100001, 2}, {5000, 200}}) {
      ASSERT_TRUE(multiplies<T>(m, n, {0.5, -1, transposed}, 0, 4));
    }
  }
}

// Mali has the portable kernel.
TEST(GemvKernels, MultipliesEveryShape) {
  if (!has_target(Target::mali)) sweep_products<float>(300);
  EXPECT_TRUE(multiplies<float>(100, 300, {}, 0, 4));
}

TEST(GemvKernels, MultipliesALargeTransposeWithOddRows) {
  for (const auto& [m, n] : {std::pair(131, 50001), {20011, 331}})
    EXPECT_TRUE(multiplies<float>(m, n, {0.5, -1, true}, 2, 3));
}

// A CPU writes so long a y past its caches, if it is aligned.
TEST(Gemv, AddsAFewLongRows) {
  for (const size_t margin : {16, 3}) EXPECT_TRUE(multiplies<float>(2'100'001, 3, {-2, 0, true}, 1, margin));
}

TEST(Gemv, MultipliesDoubles) {
  if (!test::device().info().has_fp64) GTEST_SKIP() << "the device has no double precision";
  sweep_products<double>(30);
}

TEST(Gemv, ExplainsWrongBuffers) {
  const clkit::Buffer<float> a(test::device(), 12), x(test::device(), 4), y(test::device(), 3);
  EXPECT_TRUE(test::fails_with([&] { clkit::gemv(queue(), 4, 4, a, x, y); }, {"4 x 4", "12", "16"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::gemv(queue(), 3, 4, a, y, x); }, {"x has 3", "4"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::gemv(queue(), 3, 4, a, x, y, {1, 0, false, 2}); }, {"lda"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::gemv(queue(), 3, 3, a, y, y); }, {"x and y overlap"}));
  EXPECT_TRUE(
      test::fails_with([&] { clkit::gemv(queue(), 3, 4, a, x, a.slice(9, 3)); }, {"a and y overlap"}));
  const auto matrix = clkit::view(a, {3, 4});
  EXPECT_TRUE(test::fails_with([&] { clkit::gemv(queue(), matrix, x, y, {1, 0, false, 4}); }, {"lda unset"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::gemv(queue(), matrix, x.as<int>(), y); }, {"x holds int"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::gemv(queue(), matrix.sliced(1, 0, 3), y, matrix.at(1, 2)); },
                               {"a and y overlap"}));
}

// More than a GPU's grid may hold along its last axis.
TEST(Gemv, TakesALargeBatchInOneLaunch) {
  const size_t batch = test::device().traits().large ? 70000 : 7, side = 64;
  std::vector<float> x(batch * side), expected(x.size());
  for (size_t i = 0; i < batch; ++i) {
    std::fill_n(&x[i * side], side, i);
    std::fill_n(&expected[i * side], side, i * side);
  }
  const auto y = test::poisoned<float>(x.size());
  clkit::gemv(queue(), clkit::view(queue().upload(std::vector<float>(side * side, 1)), {side, side}),
              clkit::view(queue().upload(x), {batch, side}), y);
  EXPECT_TRUE(same_numbers(queue().download(y), expected));
}

/// Along the axis that has `length` places, `step` elements apart.
std::vector<float> convolved(const std::vector<float>& in, const std::vector<float>& taps, int length,
                             int step) {
  std::vector<float> out(in.size());
  const int count = taps.size();
  for (int i = 0; i < static_cast<int>(in.size()); ++i) {
    const int place = i / step % length;
    for (int k = 0; k < count; ++k)
      out[i] += taps[k] * in[i + (std::clamp(place + count / 2 - k, 0, length - 1) - place) * step];
  }
  return out;
}

struct Filter {
  size_t row_taps, column_taps, channels;
};

/// One pixel is NaN, and must spread exactly as far as the taps reach.
testing::AssertionResult convolves(size_t rows, size_t columns, Filter filter, size_t margin) {
  clkit::Random random(rows * 1009 + columns);
  std::vector<float> picture = whole_numbers<float>(random, rows * columns * filter.channels);
  if (picture.size() > 20000) picture[random.below(picture.size())] = NAN;
  const std::vector<float> along = whole_numbers<float>(random, filter.row_taps);
  const std::vector<float> down = whole_numbers<float>(random, filter.column_taps);
  const Fenced<float> out(picture.size(), margin);
  clkit::convolve_separable(queue(), rows, columns, Fenced(picture, margin).slice, out.slice,
                            Fenced(along, 1).slice, Fenced(down, 2).slice, filter.channels);
  const std::vector<float> expected =
      convolved(convolved(picture, along, columns, filter.channels), down, rows, columns * filter.channels);
  return same_numbers(out.download(), expected)
         << " for " << rows << " x " << columns << " x " << filter.channels << " with " << filter.row_taps
         << " and " << filter.column_taps << " taps";
}

TEST(ConvolveKernels, FiltersEveryShape) {
  clkit::Random random(3);
  for (const Filter filter : {Filter{17, 17, 1}, {1, 1, 1}, {4, 7, 3}, {9, 2, 4}, {301, 45, 2}}) {
    for (int i = 0; i < 30; ++i) {
      ASSERT_TRUE(convolves(any_size(random, 6), any_size(random, 8), filter, i % 3 == 0 ? 3 : 4));
    }
    if (filter.row_taps < 100) {
      ASSERT_TRUE(convolves(45, 2101, filter, 4));
    }
  }
  EXPECT_TRUE(convolves(3, 683, {2, 1, 3}, 4));  // one float more than whole blocks
  EXPECT_TRUE(convolves(70001, 1, {1, 1, 1}, 4));
  EXPECT_TRUE(convolves(5, 1201, {801, 3, 2}, 4));  // too long for one pass anywhere
}

TEST(ConvolveKernels, TakesChannelsCropsAndTransposesWithoutACopy) {
  const clkit::Queue own(test::device());
  const clkit::Buffer<float> a = own.upload(std::vector<float>(1 << 20, 1)), b(test::device(), a.size());
  const clkit::Buffer<float> taps = own.upload(std::vector<float>(3, 1));
  const auto cropped = [](const clkit::Buffer<float>& all) {
    return clkit::view(all, {4, 256, 256, 4}).sliced(1, 3, 250).sliced(2, 1, 254);
  };
  for (const std::vector<size_t>& order : {std::vector<size_t>{0, 3, 1, 2}, {3, 0, 2, 1}})
    clkit::convolve_separable(own, cropped(a).permuted(order), cropped(b).permuted(order), taps, taps);
  EXPECT_LE(clkit::scratch_bytes(own), a.bytes() / 10);
}

TEST(ConvolveKernels, NeedsLittleScratch) {
  const clkit::Queue own(test::device());
  const clkit::Buffer<float> in = own.upload(std::vector<float>(1 << 20, 1)), out(test::device(), in.size());
  const clkit::Buffer<float> taps = own.upload(std::vector<float>(3, 1));
  clkit::convolve_separable(own, 1024, 1024, in, out, taps, taps);
  EXPECT_LE(clkit::scratch_bytes(own), in.bytes() / 10);
  EXPECT_TRUE(same_numbers(own.download(out), std::vector<float>(in.size(), 9)));
}

TEST(Convolve, ExplainsWrongBuffers) {
  const clkit::Buffer<float> a(test::device(), 12), b(test::device(), 12), taps(test::device(), 3);
  const auto call = [&](size_t channels, const clkit::Buffer<float>& out, const clkit::Buffer<float>& down) {
    return [=] { clkit::convolve_separable(queue(), 3, 4, a, out, taps, down, channels); };
  };
  EXPECT_TRUE(test::fails_with(call(3, b, taps), {"in has 12", "3x4x3"}));
  EXPECT_TRUE(test::fails_with(call(1, a, taps), {"in and out overlap"}));
  EXPECT_TRUE(test::fails_with(call(1, b, b.slice(0, 3)), {"taps and out overlap"}));
  EXPECT_TRUE(test::fails_with(call(1, b, taps.slice(0, 0)), {"no taps"}));
}

}  // namespace
