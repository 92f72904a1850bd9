#include "matrix.hpp"

#include <cblas.h>

namespace {

bench::Contender transpose(const Matrix& matrix, const clkit::Queue& /*queue*/) {
  const int rows = matrix.rows, columns = matrix.columns;
  return bench::on_host(matrix, [=, &matrix](float* out) {
    cblas_somatcopy(CblasRowMajor, CblasTrans, rows, columns, 1, matrix.in.data(), columns, out, rows);
  });
}

const bench::Peer<Matrix> peer("OpenBLAS omatcopy", bench::Runs::on_cpu, transpose);

}  // namespace
