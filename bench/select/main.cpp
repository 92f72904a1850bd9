#include "selection.hpp"

#include <clkit/algo/select/select.hpp>

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const clkit::Queue& queue = bench.queue();
  if (bench.wants("select")) {
    const Selection selection(bench);
    const clkit::Buffer<uint64_t> count = bench::output<uint64_t>(queue, 1);
    const auto run = [&] {
      clkit::select(queue, selection.device_values, selection.device_kept, "x % 2", count);
    };
    const auto check = [&] {
      return selection.verify(bench::take_result(queue, selection.device_kept),
                              bench::take_result(queue, count)[0]);
    };
    bench.compare("select", clkit::Work().bytes(6.0 * selection.n), selection,
                  {run, bench::wait_for(queue), check});
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
