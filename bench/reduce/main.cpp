#include "sum.hpp"

#include <clkit/algo/reduce/reduce.hpp>

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const clkit::Queue& queue = bench.queue();
  if (bench.wants("reduce")) {
    const Sum sum(bench);
    const clkit::Buffer<uint32_t> result = bench::output<uint32_t>(queue, 1);
    bench.compare("reduce", clkit::Work().bytes(4.0 * sum.n), sum,
                  {[&] { clkit::reduce(queue, sum.device_values, result); }, bench::wait_for(queue),
                   [&] { return sum.verify(bench::take_result(queue, result)); }});
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
