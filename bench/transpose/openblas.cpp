#include "matrix.hpp"

#include <harness/openblas.hpp>

namespace {

bench::Contender transpose(const Matrix& matrix, const clkit::Queue& /*queue*/) {
  const int rows = matrix.rows, columns = matrix.columns;
  return bench::on_host(matrix, [=, &matrix](float* out) {
    bench::share_batch(matrix.batch, [=, &matrix](size_t first, size_t end) {
      for (size_t at = first * rows * columns; at < end * rows * columns; at += rows * columns)
        cblas_somatcopy(CblasRowMajor, CblasTrans, rows, columns, 1, &matrix.in[at], columns, out + at, rows);
    });
  });
}

const bench::Peer<Matrix> peer("OpenBLAS omatcopy", bench::Runs::on_cpu, transpose);

}  // namespace
