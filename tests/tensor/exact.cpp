#include "exact.hpp"

namespace test {

std::vector<int> whole_product(const std::vector<int>& a, const std::vector<int>& b, size_t m, size_t n,
                               size_t k) {
  std::vector<int> sums(m * n);
  for (size_t row = 0; row < m; ++row) {
    int* out = &sums[row * n];
    for (size_t depth = 0; depth < k; ++depth) {
      const int factor = a[row * k + depth], *in = &b[depth * n];
      for (size_t column = 0; column < n; ++column) out[column] += factor * in[column];
    }
  }
  return sums;
}

std::string describe(const Case& c) {
  const clkit::GemmOptions& options = c.options;
  return clkit::concat(c.m, " x ", c.n, " x ", c.k, ", ", "NT"[options.transpose_a],
                       "NT"[options.transpose_b], ", batch ", options.batch, ", step ", c.step, ", gap ",
                       c.gap, ", ldc ", options.ldc, ", alpha ", options.alpha, ", beta ", options.beta);
}

clkit::GemmOptions options_for(const std::string& transposes, clkit::Precision precision) {
  clkit::GemmOptions options;
  options.transpose_a = transposes[0] == 'T';
  options.transpose_b = transposes[1] == 'T';
  options.precision = precision;
  return options;
}

std::vector<Case> varied_cases(const clkit::GemmOptions& options, size_t step, size_t count, size_t least) {
  clkit::Random random(5);
  const auto side = [&] { return least + random.below(300 >> random.below(5)); };
  std::vector<Case> cases;
  for (size_t i = 0; i < count; ++i) {
    Case c{side(), side(), side(), options, step, static_cast<size_t>(random.below(3))};
    if (i % 5 != 0) c.n = clkit::round_up(c.n, step);
    c.options.alpha = i % 3 == 0 ? 1 : -0.5;
    c.options.beta = i % 2 == 0 ? 0 : 2;
    c.options.batch = i % 4 == 3 ? 3 : 1;
    if (i % 12 == 7) c.options.stride_a = 0;
    if (i % 12 == 11) c.options.stride_b = 0;
    cases.push_back(c);
  }
  return cases;
}

}  // namespace test
