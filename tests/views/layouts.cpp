// Views and their overlaps, beside a list of every element's place.

#include "driver.hpp"

#include <clkit/array/overlap.hpp>

#include <numeric>
#include <set>

namespace {

using clkit::Layout;
using clkit::RawView;
using clkit::Shape;
using clkit::view;
using Places = std::vector<size_t>;
using test::queue;

/// In C order, and in bytes.
Places places_of(const RawView& array) {
  Places places = {array.buffer.byte_offset()};
  for (size_t axis = 0; axis < array.rank(); ++axis) {
    Places longer;
    for (size_t place : places) {
      for (size_t i = 0; i < array.shape()[axis]; ++i)
        longer.push_back(place + i * array.layout.strides[axis] * array.type().size);
    }
    places = longer;
  }
  return places;
}

RawView random_view(const clkit::RawBuffer& buffer, clkit::Random& random) {
  const size_t rank = random.below(4);
  const Layout layout(random.uniform<size_t>(rank, 1, 4), random.uniform<size_t>(rank, 0, 12));
  return {buffer.slice(random.below(20), layout.extent()), layout};
}

TEST(Views, SliceAsNumPyDoes) {
  const clkit::View<char> a = view(clkit::Buffer<char>(test::device(), 12), {3, 4});
  EXPECT_EQ(places_of(a.sliced(1, 1, 3)), (Places{1, 2, 5, 6, 9, 10}));
  EXPECT_EQ(places_of(a.sliced(0, 0, 3, 2).sliced(1, 1, 4, 2)), (Places{1, 3, 9, 11}));
  EXPECT_EQ(places_of(a.transposed().at(0, 2)), (Places{2, 6, 10}));
  EXPECT_EQ(places_of(a.at(0, 1).sliced(0, 2, 4).broadcast_to({2, 2})), (Places{6, 7, 6, 7}));
  EXPECT_EQ(a.sliced(0, 3, 3).shape(), (Shape{0, 4}));
  EXPECT_TRUE(test::fails_with([&] { a.sliced(1, 2, 5); }, {"2:5", "axis 1", "3x4"}));
  EXPECT_TRUE(test::fails_with([&] { a.sliced(2, 0, 1); }, {"axis 2"}));
  EXPECT_TRUE(test::fails_with([&] { a.reshaped({5, 2}); }, {"12 elements, not 10"}));
  EXPECT_TRUE(test::fails_with([&] { a.transposed().reshaped({12}); }, {"copy()"}));
}

TEST(Views, ReshapeWheneverStridesCan) {
  const clkit::Buffer<char> buffer(test::device(), 200);
  clkit::Random random(1);
  size_t reshaped = 0, refused = 0;
  for (int i = 0; i < 20000; ++i) {
    const RawView from = random_view(buffer, random);
    const Shape shape = random.uniform<size_t>(random.below(4), 1, 6);
    if (clkit::element_count(shape) != from.size()) continue;

    // The only strides that could serve are those to the first element's neighbours.
    const Places places = places_of(from);
    Layout only(shape);
    for (size_t& stride : only.strides) stride = places[stride % places.size()] - places[0];
    ASSERT_EQ(from.layout.can_reshape(shape), places_of(from.with(only)) == places);
    if (!from.layout.can_reshape(shape) && ++refused) continue;
    ASSERT_EQ(places_of(from.reshaped(shape)), places);
    ++reshaped;
  }
  EXPECT_GT(std::min(reshaped, refused), 100u);
}

TEST(Views, OverlapOnlyIfTheyShareAByte) {
  const clkit::Buffer<uint32_t> words(test::device(), 200);
  clkit::Random random(2);
  for (int i = 0; i < 20000; ++i) {
    const RawView a = random_view(words, random), b = random_view(words.as<uint16_t>(), random);
    const Places in_a = places_of(a), in_b = places_of(b);
    const std::set<size_t> distinct(in_a.begin(), in_a.end());
    const bool shared =
        std::any_of(in_b.begin(), in_b.end(), [&](size_t at) { return distinct.count(at / 4 * 4); });
    ASSERT_EQ(clkit::detail::overlap(a, b), shared);
    ASSERT_EQ(clkit::detail::overlap(b, a), shared);
    ASSERT_EQ(clkit::detail::overlaps_itself(a.layout), distinct.size() < in_a.size());
  }
}

TEST(Views, AndBuffersMixInOneCall) {
  const clkit::Buffer<float> values = queue().upload(std::vector<float>{1, 2, 3, 4, 5, 6}),
                             out(test::device(), 6);
  const clkit::View<float> matrix = view(values, {2, 3});
  clkit::copy(queue(), matrix.transposed(), out);
  EXPECT_EQ(queue().download(out), (std::vector<float>{1, 4, 2, 5, 3, 6}));
  clkit::reduce(queue(), matrix, clkit::Axes{0}, out.slice(0, 3));
  clkit::reduce(queue(), matrix, out.slice(3, 2));
  clkit::reduce(queue(), matrix, out.slice(5, 1));
  EXPECT_EQ(queue().download(out), (std::vector<float>{5, 7, 9, 6, 15, 21}));
  EXPECT_EQ(clkit::reduce(queue(), matrix.sliced(1, 1, 3)), 16);
  EXPECT_EQ(clkit::dot(queue(), matrix.at(1, 0), matrix.at(1, 2)), 27);
  EXPECT_EQ(clkit::reduce<float>(queue(), clkit::Expression("a * b", {{"a", values}, {"b", values}})), 91);
}

}  // namespace
