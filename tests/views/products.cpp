#include "driver.hpp"

namespace {

using test::Call;
using test::queue;

void gemm(Call& call) {
  clkit::GemmOptions options;
  options.alpha = call.number(3);
  options.beta = call.number(4);
  if (call.text(5) == "tf32") options.precision = clkit::Precision::tf32;
  if (call.text(5) == "split") options.precision = clkit::Precision::split;
  clkit::gemm(queue(), call.view(0), call.view(1), call.view(2), options);
}

void gemv(Call& call) {
  clkit::gemv(queue(), call.view(0), call.view(1), call.view(2), {call.number(3), call.number(4)});
}

const test::Operation products[] = {{"gemm", gemm}, {"gemv", gemv}};

}  // namespace
