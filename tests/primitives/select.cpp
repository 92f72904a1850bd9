#include "arrays.hpp"

namespace {

using test::Guarded;
using test::queue;

template <class T, class Keeps>
testing::AssertionResult selects(const std::vector<T>& values, const char* predicate, Keeps keeps) {
  std::vector<T> expected;
  for (size_t i = 0; i < values.size(); ++i) {
    if (keeps(values[i], i)) expected.push_back(values[i]);
  }
  const Guarded<T> out(values.size(), values.size() % 5);
  const size_t count = clkit::select(queue(), Guarded(values).buffer, out.buffer, predicate);
  if (count == expected.size()) return out.holds(expected);
  return testing::AssertionFailure() << count << " of " << values.size() << " kept, not " << expected.size();
}

testing::AssertionResult selects_non_negative(const std::vector<float>& values) {
  return selects(values, "!(x < 0)", [](float x, size_t) { return !(x < 0); });
}

TEST(SelectKernels, EverySize) {
  clkit::Random random(1);
  for (size_t n : test::sizes()) {
    std::vector<float> values = random.uniform<float>(n);
    test::sprinkle(values, test::special_floats<float>(), random);
    ASSERT_TRUE(selects_non_negative(values));
  }
}

TEST(SelectKernels, NoneFewMostAndAll) {
  clkit::Random random(2);
  for (size_t n : test::few_sizes()) {
    for (float low : {-2.0f, -0.999f, -0.001f, 1.0f}) {
      ASSERT_TRUE(selects_non_negative(random.uniform<float>(n, low, low + 1)));
    }
  }
}

TEST(SelectKernels, GroupsThatDoNotWaitCountTheMissingTiles) {
  clkit::force_row(test::device(), "select-long", "select_gpu.cl", "WINDOW=4 PATIENCE=0");
  EXPECT_TRUE(selects_non_negative(clkit::Random(4).uniform<float>(100'003)));
  clkit::force_row(test::device(), "select-long", "", "");
}

TEST(Select, WideElementsAndTheirIndices) {
  clkit::Random random(3);
  for (size_t n : test::sizes()) {
    // Any value but 0 is true, even one with nothing in its lower half.
    ASSERT_TRUE(selects(random.uniform<int64_t>(n), "i % 3 ? x & 1L << 40 : 0",
                        [](int64_t x, size_t i) { return i % 3 != 0 && (x >> 40 & 1); }));
  }
}

TEST(Select, LeavesTheCountOnTheDevice) {
  const Guarded<float> in({1, -2, 3}), out(4);
  const Guarded<uint64_t> count(1);
  clkit::select(queue(), in.buffer, out.buffer, "!(x < 0)", count.buffer);
  EXPECT_TRUE(count.holds({2}));
  EXPECT_TRUE(out.holds({1, 3}));
}

TEST(Select, NamesMistakes) {
  const clkit::Buffer<int> in(test::device(), 9), out(test::device(), 9);
  EXPECT_TRUE(
      test::fails_with([&] { clkit::select(queue(), in, out.slice(0, 8), "x"); }, {"out has 8", "needs 9"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::select(queue(), in, in, "x"); }, {"in and out overlap"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::select(queue(), in, out, " "); }, {"needs a predicate"}));
  EXPECT_TRUE(test::fails_with([&] { clkit::select(queue(), in, out, "y > 0"); }, {"'y'"}));
}

}  // namespace
