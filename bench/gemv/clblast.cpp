#include "product.hpp"

#include <clblast.h>

namespace {

bench::Contender multiply(const Product<float>& product, const clkit::Queue& queue) {
  const auto transpose = product.transposed ? clblast::Transpose::kYes : clblast::Transpose::kNo;
  const size_t m = product.rows, n = product.columns;
  // Zeros of its own: CLBlast multiplies y by a beta of 0, so poison would stay.
  const clkit::Buffer<float> y = queue.upload(std::vector<float>(product.device_out.size()));
  const auto run = [=, &product] {
    cl_command_queue handle = queue.get();
    const clblast::StatusCode status =
        clblast::Gemv<float>(clblast::Layout::kRowMajor, transpose, m, n, 1, product.device_a.get(), 0, n,
                             product.device_x.get(), 0, 1, 0, y.get(), 0, 1, &handle);
    clkit::check(static_cast<cl_int>(status), "run CLBlast's gemv");
  };
  return {run, bench::wait_for(queue),
          [=, &product] { return product.verify(bench::parts_of(queue.download(y).data())); }};
}

const bench::Peers peer("CLBlast (untuned)", bench::Runs::on_any, multiply);

}  // namespace
