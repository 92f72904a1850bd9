#include "problem.hpp"

#include <clkit/algorithms.hpp>
#include <clkit/base/files.hpp>
#include <clkit/sample/plot.hpp>

namespace {

struct Settings {
  std::string a, b, output, plot;
  size_t degree = 9;
  bool doubles = false;
};

/// b and the fit, row by row, for the first right side.
template <class Real>
clkit::Plot drawing(const Problem<Real>& problem, const std::vector<Real>& x) {
  clkit::Plot plot{"row", "b and its fit", {}, {}};
  for (size_t row = 0; row < problem.m; row += clkit::divide_up(problem.m, 400)) {
    plot.dots.push_back({1.0 * row, problem.b[row * problem.k]});
    plot.curve.push_back({1.0 * row, static_cast<double>(fitted(problem, x, row, 0))});
  }
  return plot;
}

template <class Real>
void fit(clkit::Sample& sample, const Settings& settings, const Problem<Real>& problem) {
  const clkit::Queue& queue = sample.queue();
  const size_t m = problem.m, n = problem.n, k = problem.k;
  sample.print("Fitting ", n, " unknowns to ", m, " rows in ", clkit::element_type<Real>.name(), ".");

  const clkit::View<Real> a(queue.upload(problem.a), {m, n}), b(queue.upload(problem.b), {m, k});
  const clkit::View<Real> x(sample.output<Real>(n * k), {n, k});
  try {
    clkit::least_squares(queue, a, b, x);
  } catch (const clkit::SingularMatrix& singular) {
    throw clkit::InputError(
        clkit::concat(settings.a.empty() ? "--degree is too high for this --size and precision" : settings.a,
                      ": ", singular.what()));
  }

  // With a status the calls do not wait, and with a workspace they allocate nothing.
  const clkit::Buffer<uint32_t> status(sample.device(), 1);
  const auto by_normal_equations = [&] {
    clkit::Workspace workspace(queue);
    const clkit::View<Real> products(workspace.take<Real>(n * n), {n, n});
    clkit::gemm(queue, a.transposed(), a, products);
    clkit::gemm(queue, a.transposed(), b, x);
    clkit::Cholesky<Real>(queue, products, status, &workspace).solve(queue, x, x);
  };
  const auto by_qr = [&] {
    clkit::Workspace workspace(queue);
    clkit::Qr<Real>(queue, a, status, &workspace).solve(queue, b, x);
  };
  const auto has_no_factors = [&] {
    by_normal_equations();
    return queue.download(status)[0] != 0;
  };

  clkit::Ladder ladder(sample);
  ladder.add("normal-equations", by_normal_equations)
      .skip_if(m < n || !has_safe_squares(problem) || has_no_factors(),
               "needs an a' * a that this precision can factor");
  ladder.add("qr", by_qr).skip_if(m < n, "needs at least as many rows as columns");
  ladder.add("library", [&] { clkit::least_squares(queue, a, b, x, status); });
  ladder.check({x.buffer}, [&] { return check_solution(problem, queue.download(x.buffer)); });

  const std::vector<Real> solution = queue.download(x.buffer);
  if (settings.a.empty()) sample.print(drawing(problem, solution).sketch());
  if (!settings.plot.empty()) {
    clkit::write_file(settings.plot, drawing(problem, solution).svg());
    sample.print("Wrote ", settings.plot, ".");
  }
  if (!settings.output.empty()) {
    clkit::save_npy(settings.output, problem.x_shape, solution);
    sample.print("Wrote ", settings.output, " from the step ", ladder.last_step(), ".");
  }
  ladder.time(clkit::Work().bytes(1.0 * a.buffer.bytes() + b.buffer.bytes()));
}

template <class Real>
void run(clkit::Sample& sample, const Settings& settings) {
  fit(sample, settings,
      settings.a.empty()
          ? noisy_wave<Real>(sample.random(), sample.size({31, 200'000, 4'000'000}), settings.degree)
          : from_files<Real>(clkit::NpyFile(settings.a, 2), clkit::NpyFile(settings.b)));
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  clkit::Sample sample(
      argc, argv,
      "Finds the x that makes a * x - b shortest. Without files, it fits a polynomial to noisy points.",
      {clkit::input_file("a", settings.a, "m x n, as .npy, .npz or CSV"),
       clkit::input_file("b", settings.b, "m, or m x k"),
       clkit::output_file("output", settings.output, "where to write x, as .npy"),
       clkit::output_file("plot", settings.plot, "where to draw b and its fit, as SVG"),
       clkit::option("degree", settings.degree, "of the polynomial").between(0, 60),
       clkit::option("double", settings.doubles, "compute in double precision")});
  if (settings.a.empty() != settings.b.empty()) throw clkit::InputError("give both --a and --b, or neither");
  if (settings.doubles) sample.device().require_fp64("--double");

  const bool holds_doubles = !settings.a.empty() && (clkit::NpyFile(settings.a, 2).needs_double() ||
                                                     clkit::NpyFile(settings.b).needs_double());
  if (settings.doubles || (holds_doubles && sample.device().info().has_fp64)) {
    run<double>(sample, settings);
  } else {
    run<float>(sample, settings);
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
