#include "selection.hpp"

#include <clkit/algo/select/select.hpp>

namespace {

template <class T>
void compare(bench::Bench& bench, const std::string& name, size_t n) {
  const clkit::Queue& queue = bench.queue();
  const Selection<T> selection(bench, n);
  const clkit::Buffer<uint64_t> count = bench::output<uint64_t>(queue, 1);
  const auto run = [&] {
    clkit::select(queue, selection.device_values, selection.device_kept, "x % 2", count);
  };
  const auto check = [&] {
    return selection.verify(bench::take_result(queue, selection.device_kept),
                            bench::take_result(queue, count)[0]);
  };
  bench.compare(name, clkit::Work().bytes(1.5 * n * sizeof(T)), selection,
                {run, bench::wait_for(queue), check});
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  bench::compare_values(bench, "select", compare<uint32_t>, compare<uint64_t>);
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
