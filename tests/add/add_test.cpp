#include "support.hpp"

#include <clkit/algo/add/add.hpp>
#include <clkit/array/grid.hpp>

#include <algorithm>
#include <numeric>

namespace {

using clkit::Layout;
using clkit::Shape;
using clkit::view;
using test::queue;

size_t place(const Layout& layout, size_t position) {
  size_t at = 0;
  for (size_t axis = layout.shape.size(); axis-- > 0; position /= layout.shape[axis]) {
    at += position % layout.shape[axis] * layout.strides[axis];
  }
  return at;
}

/// The array stored with its axes in a random order, perhaps with gaps, and perhaps broadcast.
Layout random_layout(clkit::Random& random, const Shape& shape, bool may_repeat) {
  std::vector<size_t> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (random.below(2) == 0) {
    for (size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random.below(i)]);
  }
  Layout layout(shape);
  size_t stride = random.below(10) == 0 ? 2 : 1;
  for (size_t axis : order) {
    if (may_repeat && random.below(6) == 0) layout.shape[axis] = 1;
    layout.strides[axis] = stride;
    stride *= layout.shape[axis] + (random.below(8) == 0 ? 4 : 0);
  }
  return layout;
}

template <class T>
testing::AssertionResult adds(clkit::Random& random, const Layout& a, const Layout& b, const Layout& c,
                              size_t offset) {
  const std::vector<T> x = random.uniform<T>(offset + a.extent()), y = random.uniform<T>(b.extent());
  std::vector<T> expected = random.uniform<T>(offset + c.extent() + 1);
  const clkit::Buffer<T> out = queue().upload(expected);
  const Layout from_a = a.broadcast_to(c.shape), from_b = b.broadcast_to(c.shape);
  for (size_t i = 0; i < clkit::element_count(c.shape); ++i) {
    expected[offset + place(c, i)] = x[offset + place(from_a, i)] + y[place(from_b, i)];
  }
  clkit::add<T>(queue(), {queue().upload(x).slice(offset, a.extent()), a}, {queue().upload(y), b},
                {out.slice(offset, c.extent()), c});
  return test::passes(clkit::compare(queue().download(out), expected))
         << " for " << clkit::describe(c.shape) << " with strides " << clkit::join(from_a.strides) << "; "
         << clkit::join(from_b.strides) << "; " << clkit::join(c.strides);
}

TEST(AddKernels, AnyShapeOrderAndBroadcast) {
  clkit::Random random(3);
  for (int i = 0; i < 400; ++i) {
    const size_t rank = random.below(6), longest[] = {1, 3000, 150, 36, 14, 9}, multiple = i % 2 == 0 ? 4 : 1;
    Shape shape(rank);
    for (size_t& length : shape) length = clkit::round_up(1 + random.below(longest[rank]), multiple);
    const Layout a = random_layout(random, shape, true), b = random_layout(random, shape, true);
    ASSERT_TRUE(adds<float>(random, a, b, random_layout(random, shape, false), multiple * random.below(3)));
  }
}

TEST(AddKernels, ARepeatedRowOrColumnOfAnOddWidth) {
  clkit::Random random(6);
  for (const Shape& shape : {Shape{7 * 331, 5}, Shape{2003, 23}, Shape{1000, 3}}) {
    EXPECT_TRUE(adds<float>(random, Layout(shape), Layout({shape[0], 1}), Layout(shape), 0));
    EXPECT_TRUE(adds<float>(random, Layout(shape), Layout({1, shape[1]}), Layout(shape), 1));
  }
}

TEST(AddKernels, SmallTransposedInputsThatRepeat) {
  clkit::Random random(7);
  const Layout a = Layout({3, 1, 29, 16}).permuted({0, 1, 3, 2}), b({1, 101, 1, 29}, {0, 2, 0, 205});
  EXPECT_TRUE(adds<float>(random, a, b, Layout({3, 101, 16, 29}), 1));
  EXPECT_TRUE(adds<float>(random, a, b, Layout({16, 29, 101, 3}).permuted({3, 2, 0, 1}), 0));
}

TEST(AddKernels, MoreAxesThanAKernelTakes) {
  clkit::Random random(4);
  const Shape shape(9, 3);
  EXPECT_TRUE(adds<float>(random, Layout(shape), Layout(shape).permuted({8, 7, 6, 5, 4, 3, 2, 1, 0}),
                          Layout(shape), 0));
}

TEST(AddKernels, LongOddAndEmptyArrays) {
  clkit::Random random(5);
  for (size_t length : {0, 1, 70001, 4500003}) {
    const Layout layout(Shape{length});
    EXPECT_TRUE(adds<float>(random, layout, layout, layout, length % 2));
    EXPECT_TRUE(adds<float>(random, layout, Layout(Shape{}), layout, 0));
  }
}

TEST(Add, IntegersWrapAroundInPlace) {
  const auto a = queue().upload(std::vector<int32_t>{INT32_MAX, -5, 7});
  clkit::add(queue(), a, queue().upload(std::vector<int32_t>{1, 2, -9}), a);
  EXPECT_EQ(queue().download(a), (std::vector<int32_t>{INT32_MIN, -3, -2}));
}

TEST(Add, LaunchesCoverAHugeArrayOnce) {
  using namespace clkit::detail;
  const size_t rows = 40001, columns = 100003;
  Grid grid;
  grid.axes = {{columns, {1, 0, 1, 0}}, {rows, {columns, 0, 0, 1}}};
  size_t total = 0;
  for (const Grid& part : grid.launches()) {
    EXPECT_LT(part.jobs(), size_t{1} << 31);
    EXPECT_EQ(part.start[output_slot], part.start[row_slot] * columns + part.start[column_slot]);
    total += part.jobs();
  }
  EXPECT_EQ(total, rows * columns);
}

TEST(Add, MoreThanTwoToThe32Elements) {
  if (!test::device().traits().large || test::device().info().max_allocation < uint64_t{5} << 30) {
    GTEST_SKIP() << "needs a GPU that can hold 5 GB in one buffer";
  }
  const size_t rows = 65540, columns = 65548;
  clkit::Random random(6);
  const std::vector<uint8_t> x = random.uniform<uint8_t>(rows), y = random.uniform<uint8_t>(columns);
  const auto sums = test::poisoned<uint8_t>(rows * columns);
  clkit::add(queue(), view(queue().upload(x), {rows, 1}), view(queue().upload(y), {columns}),
             view(sums, {rows, columns}));
  clkit::add(queue(), sums, sums, sums);
  for (size_t row : {size_t{0}, size_t{32767}, size_t{32768}, size_t{65535}, rows - 1}) {
    std::vector<uint8_t> expected(columns);
    for (size_t column = 0; column < columns; ++column) expected[column] = 2 * (x[row] + y[column]);
    EXPECT_TRUE(test::passes(clkit::compare(queue().download(sums.slice(row * columns, columns)), expected)));
  }
}

TEST(Add, MistakesAreNamed) {
  const clkit::Buffer<float> a(test::device(), 6), c(test::device(), 6);
  const auto add = [&](const auto& x, const auto& y, const auto& sum) {
    return [=] { clkit::add(queue(), x, y, sum); };
  };
  EXPECT_TRUE(test::fails_with(add(view(a, {2, 3}), view(a, {3, 2}), view(c, {2, 3})), {"3x2", "2x3"}));
  EXPECT_TRUE(test::fails_with(add(view(a, {2, 4}), view(a, {1}), view(c, {2, 4})), {"8 elements", "has 6"}));
  EXPECT_TRUE(test::fails_with(add(view(a, {2}), view(a, {2}), view(c, {2}, {0})), {"share a place"}));
  EXPECT_TRUE(test::fails_with(add(view(a, {2, 2}), view(c, {2, 2}).permuted({1, 0}), view(c, {2, 2})),
                               {"c overlaps b"}));
  EXPECT_TRUE(test::fails_with([&] { view(a, {2, 3}).permuted({0, 0}); }, {"0,0", "each axis"}));
}

}  // namespace
