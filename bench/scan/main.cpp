#include "prefix_sums.hpp"

#include <clkit/algo/scan/scan.hpp>

namespace {

template <class T>
void compare(bench::Bench& bench, const std::string& name, size_t n) {
  const clkit::Queue& queue = bench.queue();
  const PrefixSums<T> scan(bench, n);
  const auto run = [&] { clkit::exclusive_scan(queue, scan.device_values, scan.device_sums); };
  bench.compare(name, clkit::Work().bytes(2.0 * n * sizeof(T)), scan, scan.on_device(queue, run));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  bench::compare_values(bench, "scan", compare<uint32_t>, compare<uint64_t>);
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
