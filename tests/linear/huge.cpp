// More than 2^31 elements. These need a GPU with 40 GB, and run with --gtest_also_run_disabled_tests.

#include "support.hpp"

#include <clkit/algorithms.hpp>

namespace {

using clkit::Range;

class DISABLED_Huge : public testing::Test {
 protected:
  static constexpr size_t rows = 46349, columns = 46348;

  clkit::Buffer<float> marks(size_t count) const {
    clkit::Buffer<float> values(test::device(), count);
    queue.run(program.kernel("make_marks"), Range{count}, values);
    return values;
  }

  template <class Result, class... Arguments>
  uint32_t faults(const char* kernel, const Result& result, const Arguments&... arguments) const {
    const clkit::Buffer<uint32_t> wrong = queue.upload(std::vector<uint32_t>{0});
    queue.run(program.kernel(kernel), Range{result.size()}, result, arguments..., wrong);
    return queue.download(wrong)[0];
  }

  clkit::Queue queue{test::device()};  // its own, so that the scratch memory is freed
  clkit::Program program{test::device(), "huge.cl"};
};

TEST_F(DISABLED_Huge, TransposesAndConvolves) {
  const clkit::Buffer<float> in = marks(rows * columns), out(test::device(), in.size());
  clkit::transpose(queue, rows, columns, in, out);
  EXPECT_EQ(faults("check_transpose", out, rows, columns), 0);

  const clkit::Buffer<float> taps = queue.upload(std::vector<float>{1, 0, 0});
  for (const size_t width : {columns, in.size()}) {
    clkit::convolve_separable(queue, in.size() / width, width, in, out, taps, taps);
    EXPECT_EQ(faults("check_shift", out, in.size() / width, width), 0);
  }
}

TEST_F(DISABLED_Huge, MultipliesVectors) {
  const clkit::Buffer<float> a = marks(rows * columns), x = marks(columns), y(test::device(), rows);
  clkit::gemv(queue, rows, columns, a, x, y);
  EXPECT_EQ(faults("check_product", y, columns, columns, 1), 0);
  clkit::gemv(queue, rows, columns, a, x, y, {1, 0, true});
  EXPECT_EQ(faults("check_product", y, columns, 1, rows), 0);

  const clkit::Buffer<uint32_t> starts(test::device(), rows + 1), indices(test::device(), a.size());
  queue.run(program.kernel("make_indices"), Range{a.size()}, starts, indices, columns);
  clkit::spmv(queue, clkit::CsrMatrix(queue, rows, columns, starts, indices, a), x, y);
  EXPECT_EQ(faults("check_product", y, columns, columns, 1), 0);
}

TEST_F(DISABLED_Huge, Transforms) {
  const clkit::Buffer<clkit::float2> data(test::device(), size_t{33} << 26);
  for (const size_t n : {size_t{1024}, data.size()}) {
    queue.run(program.kernel("make_tones"), Range{data.size()}, data, n);
    clkit::fft(queue, n, data, data);
    EXPECT_EQ(faults("check_spikes", data, n), 0) << n;
  }
}

}  // namespace
