#include "arrays.hpp"

#include <algorithm>

namespace {

using test::Guarded;
using test::queue;

template <class Count>
testing::AssertionResult counts_bytes(const std::vector<uint8_t>& bytes) {
  std::vector<Count> expected(256);
  for (uint8_t byte : bytes) ++expected[byte];
  const Guarded<uint8_t> in(bytes.size(), bytes.size() % 13);
  const Guarded<Count> counts(256, 1);
  queue().write(bytes, in.buffer);
  clkit::histogram(queue(), in.buffer, counts.buffer);
  return counts.holds(expected) << ", for " << bytes.size() << " bytes";
}

/// Random values, among them the edges, the floats beside the edges, and the special ones.
testing::AssertionResult counts_floats(size_t n, size_t bins, double low, double high) {
  std::vector<float> edges, awkward = test::special_floats<float>();
  for (size_t bin = 0; bin <= bins; ++bin) {
    const volatile double from_low = bin * ((high - low) / bins);
    const float edge = edges.emplace_back(bin == bins ? high : low + from_low);
    if (edge != 0)
      awkward.insert(awkward.end(), {edge, std::nextafter(edge, INFINITY), std::nextafter(edge, -INFINITY)});
  }
  clkit::Random random(n);
  std::vector<float> values = random.uniform<float>(n, 1.1 * low - 0.1 * high, 1.1 * high - 0.1 * low);
  test::sprinkle(values, awkward, random);

  std::vector<uint32_t> expected(bins);
  for (float x : values) {
    if (x >= edges.front() && x <= edges.back())
      ++expected[std::upper_bound(edges.begin(), edges.end() - 1, x) - edges.begin() - 1];
  }
  const Guarded<uint32_t> counts(bins);
  clkit::histogram(queue(), Guarded(values).buffer, counts.buffer, low, high);
  return counts.holds(expected) << ", for " << n << " floats from " << low << " to " << high;
}

TEST(HistogramKernels, BytesOfEverySize) {
  clkit::Random random(1);
  for (size_t n : test::sizes()) ASSERT_TRUE(counts_bytes<uint32_t>(random.uniform<uint8_t>(n)));
}

TEST(HistogramKernels, EqualAndSkewedBytesInWideCounts) {
  clkit::Random random(2);
  std::vector<uint8_t> bytes(test::sizes().back(), 200);
  EXPECT_TRUE(counts_bytes<uint64_t>(bytes));
  for (uint8_t& byte : bytes) byte = random.next() & random.next() & random.next();
  EXPECT_TRUE(counts_bytes<uint64_t>(bytes));
}

TEST(HistogramKernels, FloatsOfEverySize) {
  for (size_t n : test::sizes()) ASSERT_TRUE(counts_floats(n, 1 + n % 300, -1, 1));
}

TEST(HistogramKernels, AnyNumberOfBinsAndAnyRange) {
  const size_t n = test::few_sizes().back() / 2;
  for (size_t bins : {1, 49, 1000, 4096, 8193, 100'000}) {
    EXPECT_TRUE(counts_floats(n, bins, 0, 49.0 * bins));
    EXPECT_TRUE(counts_floats(n, bins, -0.3, 0.7));
    EXPECT_TRUE(counts_floats(n, bins, 1000, 1007));
    EXPECT_TRUE(counts_floats(n, bins, -1e38, -1e30));
  }
}

TEST(Histogram, NamesMistakes) {
  const clkit::Buffer<float> in(test::device(), 9);
  const clkit::Buffer<uint32_t> counts(test::device(), 100);
  const auto refuses = [&](size_t bins, double low, double high, const char* phrase) {
    return test::fails_with([&] { clkit::histogram(queue(), in, counts.slice(0, bins), low, high); },
                            {phrase});
  };
  EXPECT_TRUE(refuses(0, 0, 1, "from 1 to"));
  EXPECT_TRUE(refuses(10, 1, 1, "less than"));
  EXPECT_TRUE(refuses(10, NAN, 1, "less than"));
  EXPECT_TRUE(refuses(10, 0, INFINITY, "too wide"));
  EXPECT_TRUE(refuses(100, 1e8, 1e8 + 100, "too narrow"));
  EXPECT_TRUE(test::fails_with([&] { clkit::histogram(queue(), in.as<uint8_t>(), counts); }, {"needs 256"}));
}

}  // namespace
