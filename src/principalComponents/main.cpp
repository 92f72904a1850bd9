#include "table.hpp"

#include <clkit/algorithms.hpp>
#include <clkit/base/files.hpp>
#include <clkit/sample/plot.hpp>

namespace {

struct Settings {
  std::string input, output, plot;
  size_t components = 2;
  bool doubles = false;
};

/// An axis has two directions. As in scikit-learn, take the one whose largest element is positive.
template <class Real>
void choose_directions(std::vector<Real>& axes, size_t n) {
  for (auto axis = axes.begin(); axis != axes.end(); axis += n) {
    const Real largest =
        *std::max_element(axis, axis + n, [](Real x, Real y) { return std::fabs(x) < std::fabs(y); });
    std::for_each(axis, axis + n, [&](Real& x) { x = largest < 0 ? -x : x; });
  }
}

/// Some of the rows, seen along the first two axes.
template <class Real>
clkit::Plot drawing(const Spread<Real>& spread, const std::vector<Real>& axes, size_t m, size_t n) {
  const bool has_second = axes.size() > n;
  clkit::Plot plot{"component 1", has_second ? "component 2" : "row", {}, {}};
  for (size_t row = 0; row < m; row += clkit::divide_up(m, 1000)) {
    plot.dots.push_back({static_cast<double>(spread.score(row, axes.data())),
                         static_cast<double>(has_second ? spread.score(row, &axes[n]) : row)});
  }
  return plot;
}

template <class Real>
void analyse(clkit::Sample& sample, const Settings& settings) {
  const clkit::Queue& queue = sample.queue();
  const clkit::HostArray<Real> host =
      settings.input.empty()
          ? clusters<Real>(sample.random(), sample.size({23, 20'000, 400'000}), sample.suited({5, 48, 64}))
          : from_file<Real>(clkit::NpyFile(settings.input, 2));
  const size_t m = host.shape[0], n = host.shape[1], most = std::min(m, n), k = settings.components;
  const std::string source = settings.input.empty() ? "the table" : settings.input;
  if (k > most) {
    throw clkit::InputError(clkit::concat("--components=", k, ", but ", source, " is ",
                                          clkit::describe(host.shape), " and has at most ", most));
  }
  const Spread<Real> spread(host);
  if (!(spread.total_variance() > 0)) throw clkit::InputError(source + ": no two rows differ");
  sample.print("Finding ", k, " axes of ", m, " rows of ", n, " in ", clkit::element_type<Real>.name(), ".");

  const auto array = [&](const clkit::Shape& shape) {
    return clkit::view(sample.output<Real>(clkit::element_count(shape)), shape);
  };
  const clkit::View<Real> table(queue.upload(host.values), host.shape), centred = array({m, n}),
                                                                        sums = array({n});
  const clkit::View<Real> axes = array({k, n}), shares = array({k});

  // Twice, since a mean that is large beside the spread is rounded badly. The squares then add up to 1.
  const auto centre = [&](const clkit::View<Real>& from, Real scale) {
    clkit::reduce(queue, {"x / m", {{"x", from}, {"m", static_cast<Real>(m)}}}, clkit::Axes{0}, sums);
    clkit::map(queue, {"(x - mean) / scale", {{"x", from}, {"mean", sums}, {"scale", scale}}}, centred);
  };
  centre(table, std::sqrt(spread.total_variance()));
  centre(centred, std::sqrt(m - 1));

  const auto by_covariance = [&] {
    clkit::Workspace workspace(queue);
    const clkit::View<Real> covariance(workspace.take<Real>(n * n), {n, n}),
        vectors(workspace.take<Real>(n * n), {n, n});
    const clkit::View<Real> values = workspace.take<Real>(n);
    clkit::GemmOptions negated;  // eigh starts with the least
    negated.alpha = -1;
    clkit::gemm(queue, centred.transposed(), centred, covariance, negated);
    clkit::eigh(queue, covariance, values, vectors);
    clkit::copy(queue, vectors.transposed().sliced(0, 0, k), axes);
    clkit::map(queue, {"fmax(-x, 0)", {{"x", values.sliced(0, 0, k)}}}, shares);
  };
  const auto by_svd = [&] {
    clkit::Workspace workspace(queue);
    const clkit::View<Real> u(workspace.take<Real>(m * most), {m, most}),
        vt(workspace.take<Real>(most * n), {most, n});
    const clkit::View<Real> s = workspace.take<Real>(most);
    clkit::svd(queue, centred, u, s, vt);
    clkit::copy(queue, vt.sliced(0, 0, k), axes);
    clkit::map(queue, {"s * s", {{"s", s.sliced(0, 0, k)}}}, shares);
  };

  clkit::Ladder ladder(sample);
  ladder.add("covariance", by_covariance).too_slow_if(n > std::max<size_t>(m, 256));
  ladder.add("svd", by_svd);
  ladder.check({axes.buffer, shares.buffer},
               [&] { return spread.check(queue.download(axes.buffer), queue.download(shares.buffer)); });

  std::vector<Real> found = queue.download(axes.buffer);
  choose_directions(found, n);
  sample.print("Component     Variance  Explained  Together");
  double together = 0;
  size_t number = 0;
  for (const double share : queue.download(shares.buffer)) {
    together += share;
    sample.print(clkit::format("%9zu %12.6Lg %9.2f%% %8.2f%%", ++number,
                               1.0L * share * spread.total_variance(), 100 * share, 100 * together));
  }
  sample.print(drawing(spread, found, m, n).sketch());
  if (!settings.plot.empty()) {
    clkit::write_file(settings.plot, drawing(spread, found, m, n).svg());
    sample.print("Wrote ", settings.plot, ".");
  }
  if (!settings.output.empty()) {
    clkit::save_npy(settings.output, {k, n}, found);
    sample.print("Wrote ", settings.output, " from the step ", ladder.last_step(), ".");
  }
  ladder.time(clkit::Work().items(m, "rows"));
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  clkit::Sample sample(
      argc, argv, "Finds the axes along which the rows of a table vary most.",
      {clkit::input_file("input", settings.input, ".npy, .npz or CSV, with a row for each observation"),
       clkit::option("components", settings.components, "how many axes").between(1, 1e9),
       clkit::output_file("output", settings.output, "where to write the axes, as the rows of a .npy"),
       clkit::output_file("plot", settings.plot, "where to draw the rows along the first two axes, as SVG"),
       clkit::option("double", settings.doubles, "compute in double precision")});
  if (settings.doubles) sample.device().require_fp64("--double");

  const bool holds_doubles = !settings.input.empty() && clkit::NpyFile(settings.input, 2).needs_double();
  if (settings.doubles || (holds_doubles && sample.device().info().has_fp64)) {
    analyse<double>(sample, settings);
  } else {
    analyse<float>(sample, settings);
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
