#include "heads.hpp"

namespace {

/// The peer gets floats and gives floats, so none of its time goes into conversions.
struct Floats {
  std::vector<float> q, k, v, out;
};

void attend(const float* q, const float* k, const float* v, float* out, float* weights, size_t keys,
            size_t width) {
  const float scale = 1 / std::sqrt(static_cast<float>(width));
  for (size_t key = 0; key < keys; ++key) {
    float score = 0;
#pragma omp simd reduction(+ : score)
    for (size_t i = 0; i < width; ++i) score += q[i] * k[key * width + i];
    weights[key] = scale * score;
  }
  float top = weights[0], total = 0;
#pragma omp simd reduction(max : top)
  for (size_t key = 0; key < keys; ++key) top = std::max(top, weights[key]);
#pragma omp simd reduction(+ : total)
  for (size_t key = 0; key < keys; ++key) total += weights[key] = std::exp(weights[key] - top);

  constexpr size_t run = 64;  // sums that stay in registers
  for (size_t first = 0; first < width; first += run) {
    float sums[run] = {};
    for (size_t key = 0; key < keys; ++key) {
#pragma omp simd
      for (size_t i = 0; i < run; ++i) sums[i] += weights[key] * v[key * width + first + i];
    }
    for (size_t i = 0; i < run; ++i) out[first + i] = sums[i] / total;
  }
}

bench::Contender attention(const Heads& heads, const clkit::Queue& /*queue*/) {
  const Problem& p = heads.problem;
  const auto floats = std::make_shared<Floats>(Floats{{p.q.begin(), p.q.end()},
                                                      {p.k.begin(), p.k.end()},
                                                      {p.v.begin(), p.v.end()},
                                                      std::vector<float>(p.q.size())});
  const auto run = [floats, sizes = p.sizes] {
#pragma omp parallel
    {
      std::vector<float> weights(sizes.keys);
#pragma omp for schedule(dynamic, 16)
      for (size_t row = 0; row < sizes.heads * sizes.queries; ++row) {
        const size_t own = row * sizes.width, first = row / sizes.queries * sizes.keys * sizes.width;
        attend(&floats->q[own], &floats->k[first], &floats->v[first], &floats->out[own], weights.data(),
               sizes.visible(row % sizes.queries), sizes.width);
      }
    }
  };
  const auto check = [floats, &heads] {
    return heads.verify(std::vector<clkit::half>(floats->out.begin(), floats->out.end()),
                        /*on_tensor_cores*/ false);
  };
  return {run, {}, check};
}

const bench::Peer<Heads> peer("OpenMP SIMD loop", bench::Runs::on_cpu, attention);

}  // namespace
