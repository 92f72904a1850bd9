#include "application.hpp"

#include <clkit/algo/sort/sort.hpp>
#include <clkit/sample.hpp>

#include <algorithm>

namespace {

std::vector<cl_uint> percentiles_on_host(const std::vector<cl_short2>& vectors) {
  std::vector<cl_uint> readings, percentiles;
  for (const cl_short2& vector : vectors)
    readings.push_back(vector.s[0] * vector.s[0] + vector.s[1] * vector.s[1]);
  std::sort(readings.begin(), readings.end());
  for (uint64_t percent = 0; percent <= 100; ++percent)
    percentiles.push_back(readings[(readings.size() - 1) * percent / 100]);
  return percentiles;
}

}  // namespace

int main(int argc, char** argv) try {
  clkit::Sample sample(argc, argv, "Sorts another program's buffer, between two of that program's kernels.");
  const size_t n = sample.size({/*quick*/ 1001, /*CPU or board*/ 1 << 21, /*large GPU*/ 1 << 24});
  std::vector<cl_short2> vectors(n);
  for (cl_short2& vector : vectors) {
    for (cl_short& part : vector.s) part = static_cast<cl_short>(sample.random().real(-30000, 30000));
  }
  const Application application(sample.device().get(), vectors);

  // All that it takes. Both are retained, and released with their last copies.
  const clkit::Queue queue = clkit::Queue::adopt(application.queue());
  const auto readings = clkit::Buffer<uint32_t>::adopt(queue.device(), application.readings());

  std::vector<cl_uint> percentiles;
  clkit::Ladder ladder(sample);
  ladder.add("through-host", [&] {
    application.measure();
    const clkit::Buffer<uint32_t> copy = sample.queue().upload(queue.download(readings));
    clkit::sort(sample.queue(), copy);
    queue.write(sample.queue().download(copy), readings);
    percentiles = application.percentiles();
  });
  ladder.add("adopted", [&] {
    application.measure();
    clkit::sort(queue, readings);  // in the application's queue, so nothing need be waited for
    percentiles = application.percentiles();
  });

  const std::vector<cl_uint> expected = percentiles_on_host(vectors);
  ladder.check({}, [&] { return clkit::compare(std::exchange(percentiles, {}), expected); });
  ladder.time(clkit::Work().items(n, "readings"));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
