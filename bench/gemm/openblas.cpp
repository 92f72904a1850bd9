#include "product.hpp"

#include <cblas.h>

#include <cmath>

namespace {

bench::Contender multiply(const Product& product, const clkit::Queue& /*queue*/) {
  const int m = product.m, n = product.n, k = product.k;
  const auto c = std::make_shared<std::vector<float>>(product.m * product.n, NAN);
  const auto run = [=, &product] {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, product.a.data(), k, product.b.data(),
                n, 0, c->data(), n);
  };
  return {run, {}, [&product, c] { return product.verify(*c); }};
}

// OpenBLAS falls back to slow kernels on a processor that it does not know, so the label says which it chose.
const std::string label = clkit::concat("OpenBLAS ", openblas_get_corename());
const bench::Peer<Product> peer(label.c_str(), bench::Runs::on_cpu, multiply);

}  // namespace
