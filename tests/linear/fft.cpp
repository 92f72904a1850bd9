#include "fenced.hpp"

#include <clkit/algo/fft/factors.hpp>
#include <clkit/algo/fft/fft.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

#include <complex>
#include <limits>

namespace {

using clkit::FftDirection;
using clkit::Shape;
using clkit::Target;
using test::queue;
using Exact = std::complex<long double>;

/// One result from the definition. roots[axis][j] is exp(-2 pi i j / length).
template <class Complex>
Exact defined_sum(const Complex* in, const std::vector<std::vector<Exact>>& roots, size_t axis, size_t size,
                  size_t result) {
  const size_t length = roots[axis].size(), inner = size / length, k = result / inner;
  Exact sum = 0;
  for (size_t j = 0, step = 0; j < length; ++j, step = (step + k) % length) {
    const bool last = axis + 1 == roots.size();
    sum += roots[axis][step] *
           (last ? Exact(in[j]) : defined_sum(in + j * inner, roots, axis + 1, inner, result % inner));
  }
  return sum;
}

/// Checks a sample of the results against the definition, and all of them by going back.
template <class T>
testing::AssertionResult transforms(const Shape& lengths, size_t batch, bool in_place) {
  using Complex = std::complex<T>;
  const size_t points = clkit::element_count(lengths), margin = 1 + points % 4;
  clkit::Random random(points + batch);
  std::vector<Complex> input(points * batch);
  for (Complex& z : input) z = Complex(random.real(-1, 1), random.real(-1, 1));
  const Fenced<Complex> in(input, margin), out = in_place ? in : Fenced<Complex>(input.size(), margin + 1);
  clkit::fft(queue(), lengths, in.slice, out.slice);

  std::vector<std::vector<Exact>> roots;
  for (const size_t length : lengths) {
    roots.emplace_back();
    for (size_t j = 0; j < length; ++j)
      roots.back().push_back(std::polar(1.0L, -2 * std::acos(-1.0L) * j / length));
  }
  const double error = std::numeric_limits<T>::epsilon() * (4 + std::log2(points));
  const std::vector<Complex> spectrum = out.download();
  clkit::Comparison comparison;
  for (size_t i = 0; i < 4 + 20000 / (points + 100); ++i) {
    const size_t at = i == 0 ? input.size() - 1 : random.below(input.size());
    const Exact expected = defined_sum(&input[at - at % points], roots, 0, points, at % points);
    comparison.add(at, std::abs(Exact(spectrum[at]) - expected), 0, error * std::sqrt(points));
  }
  testing::AssertionResult result = test::passes(comparison);
  if (result && !in_place) result = test::passes(clkit::compare(in.download(), input));
  clkit::fft(queue(), lengths, out.slice, in.slice, FftDirection::inverse);
  if (result) result = test::passes(clkit::compare(in.download(), input, {1.5 * error}));
  return result << " for " << batch << " of " << clkit::describe(lengths) << (in_place ? " in place" : "");
}

// A GPU's kernel is compiled for each length, and Mali has the portable one.
bool sweeps_are_cheap() {
  const std::vector<std::string>& keys = test::device().traits().tuning_keys;
  return std::count(keys.begin(), keys.end(), "gpu") == 0;
}

TEST(FftKernels, TransformsEveryKindOfLength) {
  std::vector<size_t> lengths = {1, 4, 16, 1024};
  if (has_target(Target::portable)) lengths = {1, 2, 7, 16, 17, 60, 1001, 1024, 2187, 16384};
  if (has_target(Target::nvidia)) lengths = {1, 2, 7, 16, 17, 60, 1001, 1024, 2187, 16384, 100000, 1 << 20};
  if (sweeps_are_cheap()) {
    lengths = test::awkward_sizes(9000);
    lengths.insert(lengths.end(),
                   {61, 67, 1001, 17 * 61, 2 * 23 * 23, 2187, 3125, 30030, 59 * 512, 2345, 65537, 1 << 17});
  }
  for (const size_t length : lengths) {
    if (length == 0) continue;
    const size_t batch = length > 10000 ? 1 : length > 300 ? 1 + length % 3 : 1 + length * 7 % 41;
    ASSERT_TRUE(transforms<float>({length}, batch, length % 5 < 2));
  }
}

TEST(FftKernels, TransformsSeveralAxes) {
  std::vector<Shape> shapes = {{16, 64}, {1, 16}, {16, 1}};
  if (!has_target(Target::mali))
    shapes.insert(shapes.end(), {{17, 60}, {19, 4}, {8192, 3}, {4096, 16}, {5, 7, 16}});
  if (sweeps_are_cheap()) shapes.push_back({size_t{71} * 30, 3});
  clkit::Random random(1);
  for (int i = 0; sweeps_are_cheap() && i < 40; ++i)
    shapes.push_back({1 + any_size(random, 7), 1 + any_size(random, 7)});
  for (size_t i = 0; i < shapes.size(); ++i) ASSERT_TRUE(transforms<float>(shapes[i], 1 + i % 3, i % 2 == 1));
}

TEST(Fft, TransformsDoubles) {
  if (!test::device().info().has_fp64) GTEST_SKIP() << "the device has no double precision";
  for (const Shape& shape : {Shape{1024}, {15015}, {101}, {12, 64}})
    ASSERT_TRUE(transforms<double>(shape, 5, false));
}

TEST(Fft, RunsTheGpuKernelOnAnyDevice) {
  clkit::force_row(test::device(), "fft", "fft_local.cl",
                   "RADIX=8 LONGEST=64 LONGEST_STRIDED=32 STRIDED_LINES=4 SMALL_GROUP=16 LARGE_GROUP=16");
  EXPECT_TRUE(transforms<float>({29}, 5, true));
  EXPECT_TRUE(transforms<float>({600}, 3, false));
  clkit::force_row(test::device(), "fft", "", "");
}

TEST(Fft, HasNumPysSignsAndScales) {
  const auto gives = [](FftDirection direction, const std::vector<float>& parts) {
    const clkit::Buffer<clkit::float2> data =
        queue().upload(std::vector<clkit::float2>{{0, 0}, {1, 0}, {0, 0}, {0, 0}});
    clkit::fft(queue(), 4, data, data, direction);
    return test::passes(clkit::compare(queue().download(data.as<float>()), parts, {1e-7}));
  };
  EXPECT_TRUE(gives(FftDirection::forward, {1, 0, 0, -1, -1, 0, 0, 1}));
  EXPECT_TRUE(gives(FftDirection::inverse_unscaled, {1, 0, 0, 1, -1, 0, 0, -1}));
  EXPECT_TRUE(gives(FftDirection::inverse, {0.25, 0, 0, 0.25, -0.25, 0, 0, -0.25}));
}

TEST(Fft, KeepsNanWithinItsOwnTransform) {
  for (const size_t n : {16, 17}) {
    std::vector<std::complex<float>> values(20 * n, 1);
    values[3 * n + 5] = {NAN, NAN};
    const auto data = queue().upload(values);
    clkit::fft(queue(), n, data, data);
    values = queue().download(data);
    for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(std::isnan(values[i].real()), i / n == 3) << i;
  }
}

TEST(Fft, NeedsLittleScratchAndReusesIt) {
  const clkit::Queue own(test::device());
  const auto data = own.upload(std::vector<clkit::float2>(1 << 20));
  clkit::fft(own, data.size(), data, data);
  const size_t scratch = clkit::scratch_bytes(own);
  EXPECT_LE(scratch, 1.2 * data.bytes());
  clkit::fft(own, data.size(), data, data, FftDirection::inverse);
  EXPECT_EQ(clkit::scratch_bytes(own), scratch);
}

TEST(Fft, TakesAnyAxisOfAPermutedArrayWithoutACopy) {
  const clkit::Queue own(test::device());
  const clkit::Buffer<clkit::float2> in = own.upload(std::vector<clkit::float2>(1 << 16)),
                                     out(test::device(), in.size());
  const auto turned = [](const auto& all) { return clkit::view(all, {64, 4, 256}).permuted({2, 0, 1}); };
  clkit::fft(own, turned(in), turned(out));
  clkit::fft(own, turned(out), clkit::Axes{2}, turned(out), FftDirection::inverse);
  EXPECT_LE(clkit::scratch_bytes(own), in.bytes() / 100);
}

TEST(Fft, TakesEmptyBuffersAndExplainsWrongOnes) {
  const clkit::Buffer<clkit::float2> data(test::device(), 12), none = data.slice(0, 0);
  EXPECT_NO_THROW(clkit::fft(queue(), 0, none, none));
  EXPECT_NO_THROW(clkit::fft(queue(), 8, none, none));
  EXPECT_TRUE(test::fails_with([&] { clkit::fft(queue(), {2, 4}, data, data); }, {"12 elements", "2x4"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::fft(queue(), 0, data, data); }, {"12 elements"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::fft(queue(), 4, data, data.slice(0, 4)); }, {"out has 4", "12"}));
  EXPECT_TRUE(
      test::fails_with([&] { clkit::fft(queue(), 4, data.slice(0, 8), data.slice(4, 8)); }, {"overlap"}));
}

TEST(Fft, CutsLengthsEvenly) {
  using Sizes = std::vector<size_t>;
  EXPECT_EQ(clkit::detail::radices_of(1024, 16), (Sizes{16, 8, 8}));
  EXPECT_EQ(clkit::detail::radices_of(180, 8), (Sizes{5, 4, 3, 3}));
  EXPECT_EQ(clkit::detail::even_factors(1 << 20, 4096), (Sizes{1024, 1024}));
}

}  // namespace
