// Long arrays, made and checked on the device: past 2^31 elements where its memory allows.

#include "arrays.hpp"

namespace {

using clkit::Buffer;
using test::device;
using test::queue;

class LongArrays : public testing::Test {
 protected:
  static bool has_room() {
    return device().traits().large && sizeof(size_t) == 8 &&
           device().info().global_memory >= uint64_t{60} << 30;
  }

  void SetUp() override { clkit::release_scratch(queue()); }
  void TearDown() override { clkit::release_scratch(queue()); }

  template <class... Rest>
  void run(const char* kernel, const Buffer<uint32_t>& array, const Rest&... rest) const {
    static const clkit::Program& program = *new clkit::Program(device(), "long_arrays.cl");
    queue().run(program.kernel(kernel), clkit::cover(array.size()), array, array.size(), rest...);
  }

  template <class... Arguments>
  uint32_t faults(const char* kernel, const Arguments&... arguments) const {
    const Buffer<uint32_t> count = queue().upload(std::vector<uint32_t>{0});
    run(kernel, arguments..., count);
    return queue().download(count)[0];
  }

  uint32_t last(const Buffer<uint32_t>& array) const { return queue().download(array.slice(n - 1, 1))[0]; }

  const size_t n = has_room() ? (size_t{1} << 31) + 1'000'003 : test::sizes().back();
  const Buffer<uint32_t> a{device(), n}, b{device(), n};
};

TEST_F(LongArrays, ReduceScanAndSelect) {
  run("make_random", a, UINT32_MAX);
  clkit::inclusive_scan(queue(), a, b);
  EXPECT_EQ(faults("check_scan", b, UINT32_MAX), 0u);
  EXPECT_EQ(clkit::reduce(queue(), a), last(b));

  const size_t kept = clkit::select(queue(), a, b, "x % 2");
  run("make_random", a, 1);
  clkit::inclusive_scan(queue(), a, a);
  EXPECT_EQ(faults("check_scan", a, 1), 0u);
  EXPECT_EQ(kept, last(a));
  EXPECT_EQ(faults("check_odd", b, a), 0u);
  EXPECT_LE(clkit::scratch_bytes(queue()), a.bytes() / 10);

  queue().fill(a, 1);
  queue().fill(b, 0);
  EXPECT_EQ(clkit::select(queue(), a, b, "x % 2"), n);
  EXPECT_EQ(faults("check_equal", a, b), 0u);
}

TEST_F(LongArrays, Histogram) {
  queue().fill(a, 0x07070709);
  const Buffer<uint64_t> counts = test::poisoned<uint64_t>(256);
  clkit::histogram(queue(), a.as<uint8_t>(), counts);
  std::vector<uint64_t> expected(256);
  expected[7] = uint64_t{3} * n;
  expected[9] = n;
  EXPECT_EQ(queue().download(counts), expected);

  queue().fill(a.as<float>(), 2.5f);
  clkit::histogram(queue(), a.as<float>(), counts.slice(0, 4), 0, 4);
  EXPECT_EQ(queue().download(counts.slice(0, 4)), (std::vector<uint64_t>{0, 0, n, 0}));
  if (!has_room()) return;
  EXPECT_TRUE(
      test::fails_with([&] { clkit::histogram(queue(), a.as<uint8_t>(), b.slice(0, 256)); }, {"uint64_t"}));
}

TEST_F(LongArrays, Sort) {
  run("make_random", a, UINT32_MAX);
  run("make_indices", b);
  clkit::sort_by_key(queue(), a, b);
  EXPECT_EQ(faults("check_pairs", a, b), 0u);
  EXPECT_LE(clkit::scratch_bytes(queue()), 1.2 * (a.bytes() + b.bytes()));

  clkit::release_scratch(queue());
  run("make_random", b, UINT32_MAX);
  clkit::sort(queue(), b);
  EXPECT_EQ(faults("check_equal", a, b), 0u);
  const size_t scratch = clkit::scratch_bytes(queue());
  EXPECT_LE(scratch, 1.2 * b.bytes());
  clkit::sort(queue(), b);
  EXPECT_EQ(clkit::scratch_bytes(queue()), scratch);
}

}  // namespace
