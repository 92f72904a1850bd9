#include "product.hpp"

#include <harness/openblas.hpp>

namespace {

// OpenBLAS gets 16-bit matrices as floats, converted outside its time.
template <class T>
bench::Contender multiply(const Product<T>& p, const clkit::Queue& /*queue*/) {
  using Real = typename Product<T>::Real;
  struct Matrices {
    std::vector<Real> a, b, c;
  };
  const auto held = std::make_shared<Matrices>(Matrices{
      {p.a.begin(), p.a.end()}, {p.b.begin(), p.b.end()}, std::vector<Real>(p.device_c.size(), NAN)});
  const auto multiply_some = [&p, held](size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      bench::pick<T>(cblas_sgemm, cblas_dgemm)(
          CblasRowMajor, p.options.transpose_a ? CblasTrans : CblasNoTrans,
          p.options.transpose_b ? CblasTrans : CblasNoTrans, p.m, p.n, p.k, 1, &held->a[i * p.m * p.k],
          p.lda(), &held->b[i * p.k * p.n], p.ldb(), 0, &held->c[i * p.m * p.n], p.n);
    }
  };
  return {[=, &p] { bench::share_batch(p.options.batch, multiply_some); },
          {},
          [&p, held] { return p.verify(held->c); }};
}

const bench::Peers reals(bench::openblas.c_str(), bench::Runs::on_cpu, multiply<float>, multiply<double>);
const bench::Peers narrow("OpenBLAS in fp32", bench::Runs::on_cpu, multiply<clkit::half>,
                          multiply<clkit::bfloat16>);

}  // namespace
