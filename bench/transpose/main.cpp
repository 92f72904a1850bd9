#include "matrix.hpp"

#include <clkit/algo/transpose/transpose.hpp>

namespace {

void compare(bench::Bench& bench, const std::string& name, size_t rows, size_t columns) {
  if (!bench.wants(name)) return;
  const Matrix matrix(bench, rows, columns);
  const auto run = [&] {
    clkit::transpose(bench.queue(), rows, columns, matrix.device_in, matrix.device_out);
  };
  bench.compare(name, clkit::Work().bytes(2.0 * matrix.device_in.bytes()), matrix,
                bench::on_queue(bench.queue(), matrix, run));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const size_t side = bench.size({128, 4096, 16384});
  compare(bench, "transpose", side, side);
  compare(bench, "transpose-odd", side / 2 + 1, side / 2 - 3);
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
