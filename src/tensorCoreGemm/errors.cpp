#include "errors.hpp"

#include <clkit/algorithms.hpp>

#include <cfloat>
#include <cmath>

namespace {

using clkit::Precision;

/// Random floats from `least` to 1, times random powers of two whose exponents reach this far each way.
struct Data {
  const char* name;
  float least;
  int outer_range;    // one for each row of a, and each column of b
  int inner_range;    // one for each column of a; the row of b gets its inverse
  int element_range;  // one for each element
};

constexpr Data all_data[] = {{"uniform", -1, 0, 0, 0},      {"positive", 0, 0, 0, 0},
                             {"rows 2^+-40", -1, 40, 0, 0}, {"along k 2^+-80", -1, 0, 80, 0},
                             {"each 2^+-14", -1, 0, 0, 14}, {"each 2^+-50", -1, 0, 0, 50}};

/// A product of side x side results. b is stored transposed, so that both have k along their rows.
class Trial {
 public:
  Trial(clkit::Sample& sample, const Data& data, size_t side, size_t k)
      : queue_(sample.queue()), side_(side), k_(k) {
    clkit::Random& random = sample.random();
    const auto exponents = [&](size_t count, int range) { return random.uniform<int>(count, -range, range); };
    const std::vector<int> inner = exponents(k, data.inner_range);
    for (const auto& [matrix, sign] : {std::pair(&a_, 1), std::pair(&b_, -1)}) {
      const std::vector<int> outer = exponents(side, data.outer_range),
                             own = exponents(side * k, data.element_range);
      *matrix = random.uniform<float>(side * k, data.least, 1);
      for (size_t i = 0; i < side * k; ++i)
        (*matrix)[i] = std::ldexp((*matrix)[i], outer[i / k] + sign * inner[i % k] + own[i]);
    }

    for (size_t i = 0; i < side * side; ++i) {
      double sum = 0, magnitude = 0;
      for (size_t depth = 0; depth < k; ++depth) {
        const double term = double{a_[i / side * k + depth]} * b_[i % side * k + depth];
        sum += term;
        magnitude += std::fabs(term);
      }
      sums_.push_back(sum);
      magnitudes_.push_back(magnitude);
    }
  }

  /// The worst error of a result, over the sum of the sizes of its terms. NaN if a result is not finite.
  template <class In>
  double error(Precision precision = Precision::fp32) const {
    clkit::GemmOptions options;
    options.transpose_b = true;
    options.precision = precision;
    const clkit::Buffer<float> c(queue_.device(), side_ * side_);
    queue_.fill(c, NAN);
    clkit::gemm(queue_, side_, side_, k_, queue_.upload(std::vector<In>(a_.begin(), a_.end())),
                queue_.upload(std::vector<In>(b_.begin(), b_.end())), c, options);

    const std::vector<float> results = queue_.download(c);
    double worst = 0;
    for (size_t i = 0; i < results.size(); ++i) {
      if (!std::isfinite(results[i])) return NAN;
      worst = std::fmax(worst, std::fabs(results[i] - sums_[i]) / magnitudes_[i]);
    }
    return worst;
  }

 private:
  clkit::Queue queue_;
  size_t side_, k_;
  std::vector<float> a_, b_;
  std::vector<double> sums_, magnitudes_;
};

}  // namespace

void report_errors(clkit::Sample& sample, size_t k) {
  const size_t side = sample.quick() ? 5 : 128;
  sample.print("The worst |error| / sum of |terms| in ", side, "x", side, " sums of ", k,
               " terms, against double precision:");
  sample.print(
      clkit::format("%-16s%10s%10s%10s%10s%10s", "data", "fp32", "split", "tf32", "half", "bfloat16"));

  // Roundings to nearest mostly cancel each other. Truncations add up.
  const double rounded_sum = 4 * std::sqrt(k) * FLT_EPSILON, truncated_sum = k * FLT_EPSILON;
  clkit::Comparison comparison;
  size_t cells = 0;
  for (const Data& data : all_data) {
    const Trial trial(sample, data, side, k);
    std::string line = clkit::format("%-16s", data.name);
    const auto add = [&](double error, double bound) {
      line += clkit::format("%10.1e", error);
      comparison.add(cells++, error, 0, bound);
    };
    add(trial.error<float>(), rounded_sum);
    add(trial.error<float>(Precision::split), 0x1p-17 + rounded_sum);
    add(trial.error<float>(Precision::tf32), 0x1p-10 + truncated_sum);
    if (data.outer_range + data.inner_range + data.element_range < 16) {
      add(trial.error<clkit::half>(), 0x1p-10 + truncated_sum);
    } else {
      line += "  overflow";
    }
    add(trial.error<clkit::bfloat16>(), 0x1p-7 + truncated_sum);
    sample.print(line);
  }
  sample.check("errors within their bounds", comparison);
}
