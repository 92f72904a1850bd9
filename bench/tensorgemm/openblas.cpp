#include "product.hpp"

#include <cblas.h>

namespace {

// OpenBLAS gets 16-bit matrices as floats, converted outside its time.
template <class T>
bench::Contender multiply(const TensorProduct<T>& product, const clkit::Queue& /*queue*/) {
  using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
  struct Matrices {
    std::vector<Real> a, b, c;
  };
  const int m = product.m, n = product.n, k = product.k;
  const auto held = std::make_shared<Matrices>(Matrices{{product.a.begin(), product.a.end()},
                                                        {product.b.begin(), product.b.end()},
                                                        std::vector<Real>(product.m * product.n, NAN)});
  const auto gemm = std::get<std::is_same_v<Real, double>>(std::pair(&cblas_sgemm, &cblas_dgemm));
  const auto run = [=] {
    gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, held->a.data(), k, held->b.data(), n, 0,
         held->c.data(), n);
  };
  return {run, {}, [&product, held] { return product.verify(held->c); }};
}

const char* const in_floats = "OpenBLAS in fp32";
const bench::Peer<TensorProduct<clkit::half>> halves(in_floats, bench::Runs::on_cpu, multiply<clkit::half>);
const bench::Peer<TensorProduct<clkit::bfloat16>> bfloat16s(in_floats, bench::Runs::on_cpu,
                                                            multiply<clkit::bfloat16>);
const bench::Peer<TensorProduct<double>> doubles("OpenBLAS", bench::Runs::on_cpu, multiply<double>);

}  // namespace
