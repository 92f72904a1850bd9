#include "sparse.hpp"

namespace {

void multiply(const SparseProduct& product, float* y) {
  const uint32_t *starts = product.row_starts.data(), *columns = product.columns.data();
  const float *values = product.values.data(), *x = product.x.data();
  const size_t rows = product.rows();
#pragma omp parallel for schedule(dynamic, 4096)
  for (size_t row = 0; row < rows; ++row) {
    float sum = 0;
    for (size_t i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
    y[row] = sum;
  }
}

const bench::Peer<SparseProduct> peer("OpenMP loop", bench::Runs::on_cpu, [](auto& product, auto& /*queue*/) {
  return bench::on_host(product, [&product](float* y) { multiply(product, y); });
});

}  // namespace
