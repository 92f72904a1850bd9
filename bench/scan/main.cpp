#include "prefix_sums.hpp"

#include <clkit/algo/scan/scan.hpp>

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  if (bench.wants("scan")) {
    const PrefixSums scan(bench);
    const auto run = [&] { clkit::exclusive_scan(bench.queue(), scan.device_values, scan.device_sums); };
    bench.compare("scan", clkit::Work().bytes(8.0 * scan.n), scan, scan.on_device(bench.queue(), run));
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
