#include "product.hpp"

#include <clblast.h>

namespace {

using clblast::Layout;
using clblast::Transpose;

bench::Contender multiply(const Product<float>& p, const clkit::Queue& queue) {
  if (p.options.batch > 1 || p.options.precision != clkit::Precision::fp32) return {};
  const Transpose of_a = p.options.transpose_a ? Transpose::kYes : Transpose::kNo,
                  of_b = p.options.transpose_b ? Transpose::kYes : Transpose::kNo;
  cl_command_queue sizing_queue = queue.get();
  size_t scratch_bytes = 0;
  clblast::GemmTempBufferSize<float>(Layout::kRowMajor, of_a, of_b, p.m, p.n, p.k, 0, p.lda(), 0, p.ldb(), 0,
                                     p.n, &sizing_queue, scratch_bytes);
  const clkit::Buffer<uint8_t> scratch(queue.device(), scratch_bytes);

  const auto run = [=, &p] {
    cl_command_queue handle = queue.get();
    const clblast::StatusCode status = clblast::Gemm<float>(
        Layout::kRowMajor, of_a, of_b, p.m, p.n, p.k, 1, p.device_a.get(), 0, p.lda(), p.device_b.get(), 0,
        p.ldb(), 0, p.device_c.get(), 0, p.n, &handle, nullptr, scratch.get());
    clkit::check(static_cast<cl_int>(status), "run CLBlast's gemm");
  };
  return {run, bench::wait_for(queue),
          [&p, queue] { return p.verify(bench::take_result(queue, p.device_c)); }};
}

const bench::Peers peer("CLBlast (untuned)", bench::Runs::on_any, multiply);

}  // namespace
