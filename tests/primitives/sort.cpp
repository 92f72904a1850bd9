#include "arrays.hpp"

#include <algorithm>
#include <numeric>

namespace {

using clkit::SortOptions;
using clkit::SortOrder;
using test::Guarded;
using test::queue;

template <class Key>
bool goes_before(Key a, Key b, const SortOptions& options) {
  if (options.order == SortOrder::descending) std::swap(a, b);
  if constexpr (std::is_unsigned_v<Key>) {
    if (options.key_bits) return a % (Key{1} << options.key_bits) < b % (Key{1} << options.key_bits);
  }
  return a < b || (std::isnan(b) && !std::isnan(a));
}

/// Sorts the keys with their positions as values, or, if Value is void, alone.
template <class Value, class Key>
testing::AssertionResult sorts(const std::vector<Key>& keys, const SortOptions& options = {}) {
  std::vector<uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  const std::vector<uint32_t> positions = order;
  std::stable_sort(order.begin(), order.end(),
                   [&](uint32_t a, uint32_t b) { return goes_before(keys[a], keys[b], options); });
  std::vector<Key> expected;
  expected.reserve(keys.size());
  for (uint32_t position : order) expected.push_back(keys[position]);

  const Guarded<Key> sorted(keys);
  if constexpr (std::is_void_v<Value>) {
    clkit::sort(queue(), sorted.buffer, options);
  } else {
    const Guarded<Value> values({positions.begin(), positions.end()});
    clkit::sort_by_key(queue(), sorted.buffer, values.buffer, options);
    if (auto result = values.holds({order.begin(), order.end()}); !result) return result << ", in the values";
  }
  return sorted.holds(expected);
}

/// Random bits, with many copies of the type's extreme and special values.
template <class Key>
std::vector<Key> hard_keys(size_t n, clkit::Random& random) {
  std::vector<Key> keys(n);
  for (Key& key : keys) {
    const uint64_t bits = random.next();
    std::memcpy(&key, &bits, sizeof key);
  }
  if constexpr (std::is_floating_point_v<Key>) {
    test::sprinkle(keys, test::special_floats<Key>(), random);
  } else {
    test::sprinkle(keys, {0, Key(-1), std::numeric_limits<Key>::min(), std::numeric_limits<Key>::max()},
                   random);
  }
  return keys;
}

template <class Value, class Key>
void sweep_both_orders() {
  clkit::Random random(1);
  for (size_t n : test::few_sizes()) {
    for (SortOrder order : {SortOrder::ascending, SortOrder::descending}) {
      ASSERT_TRUE(sorts<Value>(hard_keys<Key>(n / 2, random), {order}));
    }
  }
}

TEST(SortKernels, KeysOfEverySize) {
  clkit::Random random(2);
  for (size_t n : test::sizes())
    ASSERT_TRUE(sorts<void>(random.uniform<uint32_t>(n / (n > 100'000 ? 2 : 1))));
}

TEST(SortKernels, SignedKeys) { sweep_both_orders<void, int32_t>(); }

// A CPU sorts by the upper part of the keys' range, and then mends the runs that this leaves.
TEST(Sort, WideKeysThatShareTheirUpperBits) {
  clkit::Random random(8);
  for (const uint64_t clusters : {1, 3, 700, 9000}) {
    for (const int low_bits : {3, 20, 31}) {
      std::vector<int64_t> keys(50021);
      for (int64_t& key : keys) key = (random.below(clusters) << 49) + (random.next() >> (64 - low_bits)) - 5;
      ASSERT_TRUE(sorts<uint32_t>(keys)) << clusters << " clusters of " << low_bits << " bits";
      keys[7] = INT64_MIN;
      ASSERT_TRUE(sorts<void>(keys, {SortOrder::descending}))
          << clusters << " clusters of " << low_bits << " bits";
    }
  }
  for (const unsigned key_bits : {9, 24, 33, 47})
    ASSERT_TRUE(sorts<uint32_t>(hard_keys<uint64_t>(30011, random), {SortOrder::ascending, key_bits}));
}

TEST(SortKernels, FloatingKeysWithValues) { sweep_both_orders<uint32_t, double>(); }

TEST(SortKernels, EqualSortedAndSkewedKeys) {
  const size_t n = test::few_sizes().back() / 4;
  clkit::Random random(3);
  std::vector<uint32_t> keys(n, 0x12345678);
  EXPECT_TRUE(sorts<void>(keys));
  std::iota(keys.begin(), keys.end(), 0);
  EXPECT_TRUE(sorts<void>(keys));
  EXPECT_TRUE(sorts<void>(keys, {SortOrder::descending}));
  for (uint32_t& key : keys) key = random.next() & random.next() & random.next() & random.next();
  EXPECT_TRUE(sorts<void>(keys));
}

TEST(SortKernels, OnlyTheLowestBitsAndStably) {
  clkit::Random random(4);
  const std::vector<uint32_t> keys = random.uniform<uint32_t>(test::few_sizes().back() / 8);
  for (unsigned bits : {1, 8, 11, 20, 31}) {
    EXPECT_TRUE(sorts<void>(keys, {bits % 2 ? SortOrder::descending : SortOrder::ascending, bits})) << bits;
  }
}

TEST(SortKernels, GroupsThatDoNotWaitCountTheMissingTiles) {
  const std::vector<uint32_t> keys = clkit::Random(6).uniform<uint32_t>(90'001);
  clkit::force_row(test::device(), "sort-pairs", "sort_portable.cl",
                   "GROUP=64 BYTES=256 WINDOW=1 PATIENCE=1 COUNT_GROUP=64 COUNT_GROUPS=1 COUNT_KIB=16");
  EXPECT_TRUE(sorts<uint32_t>(keys));
  clkit::force_row(test::device(), "sort-pairs", "", "");
}

TEST(Sort, PairsOfEverySize) {
  clkit::Random random(5);
  for (size_t n : test::sizes()) {
    const unsigned key_bits = n % 2 ? 0 : 17;
    ASSERT_TRUE(sorts<uint64_t>(hard_keys<uint32_t>(n / 2, random), {SortOrder::ascending, key_bits}));
  }
}

TEST(Sort, OtherTypes) {
  sweep_both_orders<void, float>();
  if (!test::tries_every_variant()) return;
  sweep_both_orders<float, uint32_t>();
  sweep_both_orders<void, uint64_t>();
  sweep_both_orders<uint64_t, int64_t>();
}

TEST(Sort, NamesMistakes) {
  const clkit::Buffer<int> keys(test::device(), 9), values(test::device(), 8);
  const auto fails_with_bits = [](auto buffer, unsigned bits, const char* phrase) {
    return test::fails_with([&] { clkit::sort(queue(), buffer, {SortOrder::ascending, bits}); }, {phrase});
  };
  EXPECT_TRUE(fails_with_bits(keys, 12, "not unsigned"));
  EXPECT_TRUE(fails_with_bits(keys.as<uint32_t>(), 33, "only 32 bits"));
  EXPECT_TRUE(
      test::fails_with([&] { clkit::sort_by_key(queue(), keys, values); }, {"values has 8", "needs 9"}));
  EXPECT_TRUE(
      test::fails_with([&] { clkit::sort_by_key(queue(), keys, keys); }, {"keys and values overlap"}));
}

}  // namespace
