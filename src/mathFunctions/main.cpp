#include <clkit/sample.hpp>

#include <algorithm>
#include <cmath>

namespace {

struct Function {
  const char* name;
  double (*reference)(double);
  double low, high;     // the arguments that are tried
  double allowed_ulps;  // by the OpenCL specification
};

// In the order of the enum in functions.cl.
constexpr Function functions[] = {
    {"sin", [](double x) { return std::sin(x); }, -M_PI, M_PI, 4},
    {"cos", [](double x) { return std::cos(x); }, -M_PI, M_PI, 4},
    {"tan", [](double x) { return std::tan(x); }, -1.5, 1.5, 5},
    {"exp", [](double x) { return std::exp(x); }, -20, 20, 3},
    {"exp2", [](double x) { return std::exp2(x); }, -20, 20, 3},
    {"log", [](double x) { return std::log(x); }, 0.01, 10, 3},
    {"log2", [](double x) { return std::log2(x); }, 0.01, 10, 3},
    {"sqrt", [](double x) { return std::sqrt(x); }, 0.01, 10, 3},
    {"rsqrt", [](double x) { return 1 / std::sqrt(x); }, 0.01, 10, 2},
    {"recip", [](double x) { return 1 / x; }, 0.01, 10, 2.5},
    {"powr", [](double x) { return std::pow(x, 2.2f); }, 0.01, 10, 16},
};

enum Form { full, half, native };
constexpr const char* form_names[] = {"full", "half", "native"};

/// The gap between the floats around a value: one unit in the last place.
double ulp(double value) { return std::ldexp(1.0, std::max(std::ilogb(value), -126) - 23); }

double allowed_error(const Function& function, Form form, double expected) {
  // Nothing is promised of native_ forms. Two right digits show that it is the function that was meant.
  if (form == native) return 0.01 * std::max(1.0, std::fabs(expected));
  return (form == half ? 8192 : function.allowed_ulps) * ulp(expected);
}

clkit::Verdict check(const Function& function, Form form, const std::vector<float>& x,
                     const std::vector<float>& got) {
  clkit::Comparison comparison;
  double most_ulps = 0, most_error = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    const double expected = function.reference(x[i]), error = std::fabs(got[i] - expected);
    comparison.add(i, got[i], expected, allowed_error(function, form, expected));
    most_ulps = std::max(most_ulps, error / ulp(expected));
    most_error = std::max(most_error, error / std::max(1.0, std::fabs(expected)));
  }
  clkit::Verdict verdict = comparison;
  if (!verdict.passed) return verdict;
  return {true, clkit::format("%.1f ulp; %.1e of max(1, |result|)", most_ulps, most_error)};
}

}  // namespace

int main(int argc, char** argv) try {
  // Options
  clkit::Sample sample(argc, argv, "Measures the error and speed of the full, half_ and native_ functions.");
  const clkit::Queue& queue = sample.queue();
  const size_t lanes = sample.device().traits().vector_bytes / sizeof(float);
  const size_t n = clkit::round_up(sample.size({101, 1 << 16, 1 << 20}), lanes);
  const int terms = sample.suited({2, 16, 256});

  // Data
  std::vector<std::vector<float>> arguments;
  for (const Function& function : functions) {
    arguments.push_back(sample.random().uniform<float>(n, function.low, function.high));
  }
  const clkit::Buffer<float> results(sample.device(), n);

  // Kernels, each with its check
  const clkit::Program program(sample.device(), "functions.cl", {{"CLKIT_LANES", lanes}});
  clkit::Ladder ladder(sample);
  for (size_t f = 0; f < std::size(functions); ++f) {
    const clkit::Buffer<float> x = queue.upload(arguments[f]);
    for (Form form : {full, half, native}) {
      const clkit::Kernel kernel = program.kernel(clkit::concat(form_names[form], "_forms"));
      const auto add_terms = [=](int count) {
        queue.run(kernel, clkit::cover(n / lanes), f, x, results, n / lanes, count, 1e-5f);
      };
      const std::string prefix = form == full ? "" : clkit::concat(form_names[form], "_");
      ladder.add(prefix + functions[f].name, [=] { add_terms(terms); }).check([&, add_terms, f, form] {
        add_terms(1);
        return check(functions[f], form, arguments[f], queue.download(results));
      });
    }
  }
  ladder.check({results});

  // Timing
  std::vector<double> sines(n);
  const double start = clkit::now();
  std::transform(arguments[0].begin(), arguments[0].end(), sines.begin(), functions[0].reference);
  sample.report("host, sin in double", clkit::Work().items(n, "calls"), {clkit::now() - start});
  ladder.time(clkit::Work().items(1.0 * n * terms, "calls"));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
