#include "scores.hpp"

namespace {

void softmax_row(const float* in, float* out, size_t columns) {
  float top = in[0], sum = 0;
#pragma omp simd reduction(max : top)
  for (size_t i = 0; i < columns; ++i) top = std::max(top, in[i]);
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < columns; ++i) sum += out[i] = std::exp(in[i] - top);
  const float scale = 1 / sum;
#pragma omp simd
  for (size_t i = 0; i < columns; ++i) out[i] *= scale;
}

bench::Contender softmax(const Scores& scores, const clkit::Queue& /*queue*/) {
  return bench::on_host(scores, [&scores](float* out) {
#pragma omp parallel for
    for (size_t row = 0; row < scores.rows; ++row)
      softmax_row(&scores.values[row * scores.columns], out + row * scores.columns, scores.columns);
  });
}

const bench::Peer<Scores> peer("OpenMP SIMD loop", bench::Runs::on_cpu, softmax);

}  // namespace
