#include "reference.hpp"

#include <clkit/algorithms.hpp>
#include <clkit/tuning/tuner.hpp>

namespace {

struct Settings {
  std::string a, b, output;
  std::vector<size_t> shape;
  bool doubles = false, tune = false;
};

template <class Real>
clkit::HostArray<Real> load_matrix(const std::string& path) {
  const clkit::NpyFile file(path, /*table_axes*/ 2);
  if (file.shape().size() != 2) {
    throw clkit::InputError(
        clkit::concat(path, ": a matrix has two axes, but this is ", clkit::describe(file.shape())));
  }
  return {file.shape(), file.read<Real>()};
}

template <class Real>
std::pair<clkit::HostArray<Real>, clkit::HostArray<Real>> matrices(clkit::Sample& sample,
                                                                   const Settings& settings) {
  if (!settings.a.empty()) return {load_matrix<Real>(settings.a), load_matrix<Real>(settings.b)};

  const clkit::Shape sides =
      settings.shape.empty() ? clkit::Shape(3, sample.size({37, 512, 4096})) : settings.shape;
  if (sides.size() != 3) throw clkit::InputError("--shape needs three numbers: m,n,k");
  const auto random_matrix = [&](const clkit::Shape& shape) {
    return clkit::HostArray<Real>{shape, sample.random().uniform<Real>(clkit::element_count(shape))};
  };
  return {random_matrix({sides[0], sides[2]}), random_matrix({sides[2], sides[1]})};
}

std::vector<std::string> knobs_for(const clkit::Traits& traits) {
  const char* const blocks = "BLOCK=4 | BLOCK=2 | BLOCK=6 | BLOCK=8";
  if (traits.cpu) return {blocks, "CLKIT_ITEMS=2 | CLKIT_ITEMS=3 | CLKIT_ITEMS=4", "SIDE=4"};
  return {blocks, "SIDE=16 | SIDE=8 | SIDE=4", "CLKIT_ITEMS=2"};
}

template <class Real>
void multiply(clkit::Sample& sample, const Settings& settings) {
  const clkit::Queue& queue = sample.queue();
  const auto [host_a, host_b] = matrices<Real>(sample, settings);
  const size_t m = host_a.shape[0], k = host_a.shape[1], n = host_b.shape[1];
  if (host_b.shape[0] != k) {
    throw clkit::InputError(clkit::concat(settings.a, " is ", clkit::describe(host_a.shape), " and ",
                                          settings.b, " is ", clkit::describe(host_b.shape),
                                          ": a needs as many columns as b has rows"));
  }
  const std::string real = clkit::element_type<Real>.name();
  sample.print("Multiplying ", m, "x", k, " by ", k, "x", n, " in ", real, ".");

  const clkit::Buffer<Real> a = queue.upload(host_a.values), b = queue.upload(host_b.values);
  const clkit::Buffer<Real> c = sample.output<Real>(clkit::element_count({m, n}));

  const clkit::Traits& traits = sample.device().traits();
  const size_t side = traits.group_size >= 256 ? 16 : 4, block = 4;
  const size_t lanes = traits.vector_bytes / sizeof(Real), vectors = 2;
  const clkit::Program program(
      sample.device(), "multiply.cl",
      {{"REAL", real}, {"SIDE", side}, {"BLOCK", block}, {"CLKIT_LANES", lanes}, {"CLKIT_ITEMS", vectors}});
  // A work-item computes `rows` x `columns` results, in square groups.
  const auto run = [&](const clkit::Kernel& kernel, size_t rows, size_t columns, size_t group_side) {
    const clkit::Range range = clkit::cover(clkit::divide_up(n, columns), clkit::divide_up(m, rows));
    queue.run(kernel, range.groups(group_side, group_side), m, n, k, a, b, c);
  };
  const auto step = [&](const char* kernel, size_t rows, size_t columns, size_t group_side) {
    return [=, kernel = program.kernel(kernel)] { run(kernel, rows, columns, group_side); };
  };
  const Reference<Real> reference(sample, host_a, host_b);
  const auto check = [&] { return reference.compare(queue.download(c)); };

  // The same file, with its constants found by trial: those of `vectors` on a CPU, or else of `blocked`.
  clkit::Tuner tuner(sample.device(), "matrixMul", "multiply.cl", knobs_for(traits),
                     {{"REAL", real}, {"CLKIT_LANES", lanes}});
  const auto launch = [&](const clkit::TunedProgram& variant) {
    const size_t rows = variant["BLOCK"];
    if (traits.cpu) return run(variant.kernel("multiply_vectors"), rows, variant["CLKIT_ITEMS"] * lanes, 1);
    run(variant.kernel("multiply_blocked"), rows, rows, variant["SIDE"]);
  };
  if (settings.tune) sample.print("Tuned: ", describe(tuner.tune(queue, launch, {c}, check)));

  const double operations = 2.0 * m * n * k;
  const bool large = operations > (traits.large ? 2e12 : 1e9);

  clkit::Ladder ladder(sample);
  ladder.add("naive", step("multiply_naive", 1, 1, side)).too_slow_if(large);
  ladder.add("tiled", step("multiply_tiled", 1, 1, side)).too_slow_if(large);
  ladder.add("blocked", step("multiply_blocked", block, block, side)).too_slow_if(large);
  ladder.add("vectors", step("multiply_vectors", block, vectors * lanes, traits.cpu ? 1 : side))
      .too_slow_if(large);
  ladder.add("tuned", [&] { launch(tuner.best()); })
      .too_slow_if(large && !settings.tune)
      .skip_if(!tuner.is_tuned(), "needs one run with --tune on this device");
  ladder.add("library", [&] { clkit::gemm(queue, m, n, k, a, b, c); });

  ladder.check({c}, check);
  if (!settings.output.empty()) {
    clkit::save_npy(settings.output, {m, n}, queue.download(c));
    sample.print("Wrote ", settings.output, " from the step ", ladder.last_step(), ".");
  }

  clkit::Work work = clkit::Work().bytes(1.0 * a.bytes() + b.bytes() + c.bytes());
  ladder.time(std::is_same_v<Real, double> ? work.flops64(operations) : work.flops(operations));
}

bool needs_double(const std::string& path) { return !path.empty() && clkit::NpyFile(path, 2).needs_double(); }

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  clkit::Sample sample(
      argc, argv, "Multiplies two matrices, in the precision of their files.",
      {clkit::input_file("a", settings.a, "the left matrix, a .npy, .npz or CSV file"),
       clkit::input_file("b", settings.b, "the right matrix"),
       clkit::output_file("output", settings.output, "where to write the product, as .npy"),
       clkit::option("shape", settings.shape, "m,n,k: random matrices of m x k and k x n"),
       clkit::option("double", settings.doubles, "compute in double precision"),
       clkit::option("tune", settings.tune, "search for this device's best constants, and save them")});
  if (settings.a.empty() != settings.b.empty()) throw clkit::InputError("--a and --b go together");

  if (settings.doubles || needs_double(settings.a) || needs_double(settings.b)) {
    sample.device().require_fp64("a product in double precision");
    multiply<double>(sample, settings);
  } else {
    multiply<float>(sample, settings);
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
