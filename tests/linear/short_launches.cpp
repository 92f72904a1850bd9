// Work that is cut for a watchdog's sake gives the same results.

#include "support.hpp"

#include <clkit/algorithms.hpp>
#include <clkit/runtime/queue/queue_state.hpp>

#include <utility>

namespace {

constexpr size_t count = 11, n = 6;

/// Returns how many more commands the call left in its queue when launches had to be short.
template <class Call>
int64_t expect_the_same_when_cut(const Call& call) {
  const std::vector<float> values = clkit::Random(1).uniform<float>(count * n * n);
  const auto run_within = [&](uint64_t limit) {
    const clkit::Queue own(test::device());
    const clkit::Buffer<float> in = own.upload(values), out = own.upload(values);
    uint64_t& longest = test::device().state().traits.longest_launch;
    const uint64_t usual = std::exchange(longest, limit);
    call(own, clkit::view(in, {count, n, n}), clkit::view(out, {count, n, n}));
    longest = usual;
    const int64_t commands = own.state().unfinished;
    return std::pair(own.download(out), commands);
  };
  const auto whole = run_within(UINT64_MAX), cut = run_within(3 * n * n * n);
  EXPECT_NE(whole.first, values);
  EXPECT_EQ(cut.first, whole.first);
  return cut.second - whole.second;
}

TEST(ShortLaunches, Invert) {
  const clkit::Buffer<uint32_t> status(test::device(), count);
  EXPECT_GT(expect_the_same_when_cut(
                [&](auto& queue, const auto& in, const auto& out) { clkit::invert(queue, in, out, status); }),
            0);
}

TEST(ShortLaunches, Factorizations) {
  const clkit::Buffer<uint32_t> status(test::device(), count);
  const auto lu = [&](auto& queue, const auto& in, const auto& out) {
    clkit::Lu<float>(queue, in, status).solve(queue, in, out);
  };
  const auto qr = [&](auto& queue, const auto& in, const auto& out) {
    clkit::Qr<float>(queue, in, status).q(queue, out);
  };
  const auto cholesky = [&](auto& queue, const auto& in, const auto& out) {
    clkit::gemm(queue, in, in.transposed(), out);
    clkit::Cholesky<float>(queue, out, status).l(queue, out);
  };
  EXPECT_GT(expect_the_same_when_cut(lu), 0);
  EXPECT_GT(expect_the_same_when_cut(qr), 0);
  EXPECT_GT(expect_the_same_when_cut(cholesky), 0);
}

TEST(ShortLaunches, Eigh) {
  const clkit::Buffer<float> values(test::device(), count * n);
  expect_the_same_when_cut([&](auto& queue, const auto& in, const auto& out) {
    clkit::eigh(queue, in, clkit::view(values, {count, n}), out);
  });
}

TEST(ShortLaunches, Convolve) {
  const clkit::Buffer<float> taps =
      test::queue().upload(std::vector<float>(2001, 1));  // too many for one pass
  EXPECT_GT(expect_the_same_when_cut([&](auto& queue, const auto& in, const auto& out) {
              clkit::convolve_separable(queue, in, out, taps, taps);
            }),
            0);
}

}  // namespace
