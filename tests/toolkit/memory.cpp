// Atomics, tiles and vectors.

#include <support.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

using test::device;
using test::queue;

template <class T>
clkit::Kernel kernel_of(const char* name, size_t lanes = 1, size_t items = 1, size_t staged = 1) {
  const clkit::Defines defines = {{"T", clkit::element_type<T>.name()},
                                  {"CLKIT_LANES", lanes},
                                  {"CLKIT_ITEMS", items},
                                  {"STAGED", staged}};
  return clkit::Program(device(), "memory.cl", defines).kernel(name);
}

template <class T>
std::vector<T> whole_numbers(size_t count) {
  const std::vector<int> numbers =
      clkit::Random(count).uniform<int>(count, std::is_unsigned_v<T> ? 0 : -30, 30);
  return {numbers.begin(), numbers.end()};
}

template <class T>
std::vector<T> totals_of(const std::vector<T>& values) {
  return {std::accumulate(values.begin(), values.end(), T(0)),
          std::min(T(0), *std::min_element(values.begin(), values.end())),
          *std::max_element(values.begin(), values.end())};
}

template <class T>
void check_atomics() {
  const std::vector<T> values = whole_numbers<T>(35 * (device().traits().simulator ? 3 : 500));
  const clkit::Buffer<T> totals = queue().upload(std::vector<T>(6)),
                         tickets = queue().upload(std::vector<T>(values.size() + 1));
  queue().run(kernel_of<T>("gather_totals"), clkit::Range{values.size()}.groups(35), queue().upload(values),
              totals, tickets);
  EXPECT_EQ(queue().download(totals.slice(0, 3)), totals_of(values)) << totals.type().name();
  EXPECT_EQ(queue().download(totals.slice(3, 3)), totals_of(values)) << totals.type().name();

  std::vector<T> taken = queue().download(tickets), each_once(taken.size());
  std::sort(taken.begin(), taken.end());
  std::iota(each_once.begin(), each_once.end(), 0);
  EXPECT_EQ(taken, each_once);
}

template <class T>
void check_tiles(size_t lanes, size_t items, size_t width, size_t rows) {
  const size_t tile = lanes * items * width;
  const clkit::Kernel kernel = kernel_of<T>("sort_tiles", lanes, items, tile * rows);
  for (const size_t n : {size_t{1}, tile - 1, tile * rows - 3, tile * rows}) {
    SCOPED_TRACE(clkit::concat(n, " values in tiles of ", tile));
    const size_t offset = n % 2;
    std::vector<T> values = whole_numbers<T>(n + 2);
    const bool has_nan = std::is_floating_point_v<T> && n == tile - 1;
    if (has_nan) values[offset + 1] = values[offset + 5] = std::numeric_limits<T>::quiet_NaN();
    const clkit::Buffer<T> in = queue().upload(values), sorted = queue().upload(values),
                           totals = queue().upload(std::vector<T>(3));
    const auto places = test::poisoned<uint32_t>(n);
    queue().run(kernel, clkit::Range{width, rows}.groups(width, rows), in, offset, n, sorted, places, totals);

    std::vector<T> padded(&values[offset], &values[offset + n]), expected = values;
    std::vector<uint32_t> order(n), ranks(n);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
      const auto key = [&](size_t i) { return std::pair(i / tile, std::isnan(padded[i]) ? 1e9 : padded[i]); };
      return key(a) < key(b);
    });
    for (size_t i = 0; i < n; ++i) expected[offset + i] = padded[order[i]], ranks[order[i]] = i % tile;
    EXPECT_EQ(queue().download(places), ranks);
    EXPECT_EQ(queue().download(sorted.template as<uint8_t>()),
              queue().download(queue().upload(expected).template as<uint8_t>()));
    padded.resize(tile * rows, 1);
    if (!has_nan) {
      EXPECT_EQ(queue().download(totals), totals_of(padded));
    }
  }
}

TEST(Atomics, OfFloatsAndIntegers) {
  check_atomics<float>();
  check_atomics<int32_t>();
  if (!device().has_extension("cl_khr_int64_base_atomics")) return;
  check_atomics<uint64_t>();
  if (device().info().has_fp64) check_atomics<double>();
}

TEST(Tiles, LoadRankSortAndStore) {
  check_tiles<float>(4, 2, 7, 3);
  check_tiles<int32_t>(1, 3, 35, 1);
  check_tiles<float>(16, 3, 1, 1);
}

TEST(Lanes, ExpIsWithinThreeUlps) {
  const char* const source =
      "#include <clkit/cl/exp.h>\nkernel void k(global floatn* x) { x += get_global_id(0); *x = "
      "clkit_exp(*x); }";
  std::vector<float> x = clkit::Random(1).uniform<float>(device().traits().simulator ? 64 : 1 << 16, -87, 88);
  const std::vector<float> ends = {0, -INFINITY, INFINITY, -1e30f, 1e30f, NAN};
  std::copy(ends.begin(), ends.end(), x.begin());
  const clkit::Buffer<float> values = queue().upload(x);
  queue().run(clkit::Program::from_source(device(), source, {{"CLKIT_LANES", 8}}).kernel("k"),
              clkit::Range{x.size() / 8}, values);

  const std::vector<float> got = queue().download(values);
  EXPECT_EQ(std::vector(got.begin(), got.begin() + 5), (std::vector<float>{1, 0, INFINITY, 0, INFINITY}));
  EXPECT_TRUE(std::isnan(got[5]));
  for (size_t i = ends.size(); i < x.size(); ++i) {
    const double expected = std::exp(double{x[i]});
    ASSERT_NEAR(got[i], expected, std::ldexp(3.0, std::ilogb(expected) - 23)) << "at " << x[i];
  }
}

}  // namespace
