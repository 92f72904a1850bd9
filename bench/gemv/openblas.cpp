#include "product.hpp"

#include <cblas.h>

namespace {

bench::Contender multiply(const Product& product, const clkit::Queue& /*queue*/) {
  const int n = product.side;
  return bench::on_host(product, [n, &product](float* y) {
    cblas_sgemv(CblasRowMajor, product.transposed ? CblasTrans : CblasNoTrans, n, n, 1, product.a.data(), n,
                product.x.data(), 1, 0, y, 1);
  });
}

const std::string label = clkit::concat("OpenBLAS ", openblas_get_corename());
const bench::Peer<Product> peer(label.c_str(), bench::Runs::on_cpu, multiply);

}  // namespace
