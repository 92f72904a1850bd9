#include "matrix.hpp"
#include "solver.hpp"

#include <limits>

namespace {

struct Settings {
  std::string input, output;
  Limits limits;
  bool floats = false;
};

template <class To, class From>
std::vector<To> converted(const std::vector<From>& values) {
  return {values.begin(), values.end()};
}

/// Jacobi's preconditioner, kept positive whatever the diagonal holds.
std::vector<double> diagonal_scales(const clkit::SparseMatrix& a) {
  std::vector<double> scales(a.rows, 1);
  for (size_t i = 0; i < a.rows; ++i) {
    if (const double diagonal = entry(a, i, i); diagonal != 0) scales[i] = 1 / std::fabs(diagonal);
  }
  return scales;
}

clkit::Verdict check_product(const clkit::SparseMatrix& a, const HostProduct& expected,
                             const std::vector<double>& got, double epsilon) {
  clkit::Comparison comparison;
  for (size_t i = 0; i < a.rows; ++i) {
    const double roundings = 2.0 + (a.row_starts[i + 1] - a.row_starts[i]);
    comparison.add(i, got[i], expected.sums[i], roundings * epsilon * expected.magnitudes[i]);
  }
  return comparison;
}

/// The solver's own residual drifts from the true one by about `rounding` of the terms.
clkit::Verdict check_solution(const clkit::SparseMatrix& a, const std::vector<double>& x, double tolerance,
                              double rounding) {
  const HostProduct product = multiply_on_host(a, x);
  double residual = 0, magnitude = 0;
  for (size_t i = 0; i < a.rows; ++i) {
    residual += std::pow(1 - product.sums[i], 2) / a.rows;
    magnitude += std::pow(product.magnitudes[i], 2) / a.rows;
  }
  residual = std::sqrt(residual);
  const double allowed = tolerance + rounding * std::sqrt(magnitude);
  const std::string seen = clkit::format("the host finds a residual of %.2g", residual);
  if (residual <= allowed && residual > tolerance + 0.01) {
    throw clkit::InputError("the solver did not converge: " + seen +
                            ". The matrix is singular to working precision.");
  }
  return {residual <= allowed, seen};
}

template <class Real>
void run(clkit::Sample& sample, const clkit::SparseMatrix& host, const Settings& settings) {
  const clkit::Queue& queue = sample.queue();
  const size_t n = host.rows, entries = host.values.size();
  const std::string real = clkit::element_type<Real>.name();
  const double epsilon = std::numeric_limits<Real>::epsilon();
  sample.print("Solving A x = 1 in ", real, ", with ", n, " rows and ", entries, " entries.");

  const clkit::Buffer<uint32_t> starts = queue.upload(host.row_starts),
                                columns = queue.upload(host.column_indices);
  const clkit::CsrMatrix<Real> a(queue, n, n, starts, columns, queue.upload(converted<Real>(host.values)));
  const clkit::Program program(sample.device(), "solver.cl", {{"REAL", real}});
  const clkit::Kernel row_per_item = program.kernel("row_per_item");
  const auto multiply = [&](const std::string& step, const clkit::Buffer<Real>& from,
                            const clkit::Buffer<Real>& to) {
    if (step == "library") return clkit::spmv(queue, a, from, to);
    return queue.run(row_per_item, clkit::cover(n), starts, columns, a.values(), from, to, n);
  };

  // First the sparse product alone, on a random vector.
  const std::vector<Real> vector = sample.random().uniform<Real>(n);
  const clkit::Buffer<Real> v = queue.upload(vector), y = sample.output<Real>(n), x = sample.output<Real>(n);
  clkit::Ladder ladder(sample);
  for (const char* step : {"row-per-item", "library"}) ladder.add(step, [&, step] { multiply(step, v, y); });
  const HostProduct expected = multiply_on_host(host, converted<double>(vector));
  ladder.check({y},
               [&] { return check_product(host, expected, converted<double>(queue.download(y)), epsilon); });

  // Then the solver, with the last of those products.
  Limits limits = settings.limits;
  if (limits.tolerance == 0) limits.tolerance = std::is_same_v<Real, double> ? 1e-10 : 1e-5;
  if (limits.iterations == 0) limits.iterations = std::fmin(100 + 50.0 * n, 50000);
  const clkit::Buffer<Real> scales = queue.upload(converted<Real>(diagonal_scales(host)));
  const auto product = [&](const auto& p, const auto& q) { multiply(ladder.last_step(), p, q); };
  const double start = clkit::now();
  const size_t iterations = solve(queue, program, product, scales, x, limits);
  sample.print("Converged in ", iterations, " iterations and ", clkit::describe_seconds(clkit::now() - start),
               ".");

  const std::vector<Real> solution = queue.download(x);
  sample.check("solution", check_solution(host, converted<double>(solution), limits.tolerance,
                                          4 * epsilon * std::sqrt(iterations)));
  if (!settings.output.empty()) {
    clkit::save_npy(settings.output, {n}, solution);
    sample.print("Wrote ", settings.output, " from the step ", ladder.last_step(), ".");
  }
  // A value and a column for each entry; a start, an x and a y for each row.
  ladder.time(clkit::Work().bytes((sizeof(Real) + 4.0) * entries + (2 * sizeof(Real) + 4.0) * n));
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  clkit::Sample sample(
      argc, argv,
      "Solves A x = 1 for a sparse, symmetric matrix. Without --input, A is the Laplacian on a cube of side "
      "--size.",
      {clkit::input_file("input", settings.input, "the matrix, a Matrix Market file"),
       clkit::output_file("output", settings.output, "where to write x, as .npy"),
       clkit::option("tolerance", settings.limits.tolerance,
                     "the relative residual to reach; 0 suits the precision")
           .between(0, 0.1),
       clkit::option("max-iterations", settings.limits.iterations, "when to give up; 0 suits the matrix"),
       clkit::option("float", settings.floats,
                     "compute in single precision, even if the device has double")});

  const bool has_file = !settings.input.empty();
  const clkit::SparseMatrix a =
      has_file ? clkit::load_matrix_market(settings.input) : laplacian(sample.size({5, 48, 160}));
  require_solvable(a, has_file ? settings.input : "--size");
  if (settings.floats || !sample.device().info().has_fp64) {
    run<float>(sample, a, settings);
  } else {
    run<double>(sample, a, settings);
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
