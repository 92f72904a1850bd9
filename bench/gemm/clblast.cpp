#include "product.hpp"

#include <clblast.h>

namespace {

using clblast::Layout;
using clblast::Transpose;

bench::Contender multiply(const Product& product, const clkit::Queue& queue) {
  const size_t m = product.m, n = product.n, k = product.k;
  cl_command_queue sizing_queue = queue.get();
  size_t scratch_bytes = 0;
  clblast::GemmTempBufferSize<float>(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, m, n, k, 0, k, 0, n,
                                     0, n, &sizing_queue, scratch_bytes);
  const clkit::Buffer<uint8_t> scratch(queue.device(), scratch_bytes);

  const auto run = [=, &product] {
    cl_command_queue handle = queue.get();
    const clblast::StatusCode status = clblast::Gemm<float>(
        Layout::kRowMajor, Transpose::kNo, Transpose::kNo, m, n, k, 1, product.device_a.get(), 0, k,
        product.device_b.get(), 0, n, 0, product.device_c.get(), 0, n, &handle, nullptr, scratch.get());
    clkit::check(static_cast<cl_int>(status), "run CLBlast's gemm");
  };
  const auto check = [&product, queue] {
    return product.verify(bench::take_result(queue, product.device_c));
  };
  return {run, bench::wait_for(queue), check};
}

const bench::Peer<Product> peer("CLBlast (untuned)", bench::Runs::on_any, multiply);

}  // namespace
