#include "product.hpp"

#include <harness/openblas.hpp>

namespace {

template <class T>
bench::Contender multiply(const Product<T>& p, const clkit::Queue& /*queue*/) {
  return bench::on_host<T>(p, [&p](T* y) {
    bench::pick<T>(cblas_sgemv, cblas_dgemv)(CblasRowMajor, p.transposed ? CblasTrans : CblasNoTrans, p.rows,
                                             p.columns, 1, p.a.data(), p.columns, p.x.data(), 1, 0, y, 1);
  });
}

const bench::Peers peers(bench::openblas.c_str(), bench::Runs::on_cpu, multiply<float>, multiply<double>);

}  // namespace
