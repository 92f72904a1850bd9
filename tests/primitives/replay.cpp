// A call that comes again is replayed, not planned. It must still follow all that it depends on.

#include "arrays.hpp"

#include <clkit/tuning/tuning.hpp>

#include <numeric>

namespace {

using test::queue;
using Words = std::vector<uint32_t>;

constexpr int rounds = 4;  // the second is recorded

Words counting(size_t n, uint32_t first) {
  Words words(n);
  std::iota(words.begin(), words.end(), first);
  return words;
}

TEST(Replay, ReadsThePresentContents) {
  const clkit::Buffer<uint32_t> in(test::device(), 200000), total(test::device(), 1);
  for (uint32_t round = 0; round < rounds; ++round) {
    queue().fill(in, round);
    clkit::reduce(queue(), in, total);
    EXPECT_EQ(queue().download(total), Words{200000 * round});
  }
}

TEST(Replay, TellsCallsApartByEveryArgument) {
  const clkit::Buffer<uint32_t> in = queue().upload(counting(6, 1)), out(test::device(), 4);
  const auto square = clkit::view(in.slice(0, 4), {2, 2}), to = clkit::view(out, {2, 2});
  const std::pair<clkit::Action, Words> calls[] = {
      {[&] { clkit::inclusive_scan(queue(), square, to); }, {1, 3, 3, 7}},
      {[&] { clkit::exclusive_scan(queue(), square, to); }, {0, 1, 0, 3}},
      {[&] { clkit::inclusive_scan(queue(), square, clkit::Axes{0}, to); }, {1, 2, 4, 6}},
      {[&] { clkit::inclusive_scan(queue(), square.transposed(), to); }, {1, 4, 2, 6}},
      {[&] {
         clkit::inclusive_scan(queue(), clkit::view(in.slice(2, 4), {2, 2}), to);
       },
       {3, 7, 5, 11}},
      {[&] { clkit::inclusive_scan(queue(), square, to, {clkit::Operator::min()}); }, {1, 1, 3, 3}},
      {[&] {
         clkit::map(queue(), {"x * k", {{"x", square}, {"k", 2}}}, to);
       },
       {2, 4, 6, 8}},
      {[&] {
         clkit::map(queue(), {"x * k", {{"x", square}, {"k", 3}}}, to);
       },
       {3, 6, 9, 12}}};
  for (int round = 0; round < rounds; ++round) {
    for (const auto& [call, expected] : calls) {
      call();
      EXPECT_EQ(queue().download(out), expected) << "round " << round;
    }
  }
}

TEST(Replay, OutlivesItsBuffersAndItsScratchMemory) {
  const Words sorted = counting(50000, 0), reversed(sorted.rbegin(), sorted.rend());
  for (int life = 0; life < 3; ++life) {  // the pool hands out the same memory again
    const clkit::Buffer<uint32_t> keys(test::device(), sorted.size());
    for (int round = 0; round < 2 * rounds; ++round) {
      if (round == rounds) clkit::release_scratch(queue());
      queue().write(reversed, keys);
      clkit::sort(queue(), keys);
      ASSERT_EQ(queue().download(keys), sorted) << "round " << round;
    }
  }
}

TEST(Replay, GivesWayToAForcedRow) {
  const clkit::Buffer<uint32_t> in = queue().upload(counting(1000, 0)), total(test::device(), 1);
  for (int round = 0; round < rounds; ++round) clkit::reduce(queue(), in, total);
  clkit::force_row(test::device(), "reduce", "reduce_teams.cl", "BYTES=24");
  EXPECT_THROW(clkit::reduce(queue(), in, total), clkit::Error);
  clkit::force_row(test::device(), "reduce", "", "");
}

}  // namespace
