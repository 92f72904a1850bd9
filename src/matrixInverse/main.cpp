#include "residual.hpp"

#include <clkit/algorithms.hpp>

namespace {

struct Settings {
  std::string input, output;
  size_t batch = 1;
  bool doubles = false;
};

template <class Real>
clkit::HostArray<Real> matrices(clkit::Sample& sample, const Settings& settings) {
  if (!settings.input.empty()) {
    const clkit::NpyFile file(settings.input, /*table_axes*/ 2);
    const clkit::Shape& shape = file.shape();
    if (shape.size() < 2 || shape.size() > 3 || shape.back() != shape[shape.size() - 2]) {
      throw clkit::InputError(
          clkit::concat(file.path(), ": the shape must be n x n or b x n x n, not ", clkit::describe(shape)));
    }
    return {shape, file.read<Real>()};
  }

  const size_t n = settings.batch > 1 ? sample.size({7, 32, 32}) : sample.size({35, 384, 2048});
  const clkit::Shape shape = settings.batch > 1 ? clkit::Shape{settings.batch, n, n} : clkit::Shape{n, n};
  std::vector<Real> values = sample.random().uniform<Real>(clkit::element_count(shape));
  // A large element in each row, off the diagonal: far from singular, but every step has to pivot.
  for (size_t row = 0; row < settings.batch * n; ++row)
    values[row * n + (row + n / 2) % n] += 3 * std::sqrt(n);
  return {shape, values};
}

template <class Real>
void invert(clkit::Sample& sample, const Settings& settings) {
  const clkit::Queue& queue = sample.queue();
  const clkit::HostArray<Real> host = matrices<Real>(sample, settings);
  const size_t n = host.shape.back(), count = host.shape.size() == 3 ? host.shape[0] : 1;
  const std::string real = clkit::element_type<Real>.name();
  sample.print("Inverting ", clkit::describe(host.shape), " in ", real, ".");

  const clkit::Buffer<Real> a = queue.upload(host.values), inverse = sample.output<Real>(a.size());
  try {
    clkit::invert(queue, n, a, inverse);  // the teaching steps take it that an inverse exists
  } catch (const clkit::SingularMatrix& singular) {
    throw clkit::InputError(clkit::concat(settings.input, ": ", singular.what()));
  }

  const size_t group = std::min<size_t>(64, sample.device().traits().group_size);
  const clkit::Program program(sample.device(), "gauss_jordan.cl", {{"REAL", real}, {"GROUP", group}});
  const clkit::Buffer<Real> tableaus(sample.device(), 2 * a.size()), factors(sample.device(), count * n);
  const clkit::Buffer<uint32_t> pivots(sample.device(), count), status(sample.device(), count);
  const clkit::Range a_group_each = clkit::Range{group, count}.groups(group);
  const clkit::Range every_element = clkit::cover(2 * n, n, count).groups(group);
  const auto on_tableaus = [&](const clkit::Action& eliminate) {
    return [&, eliminate] {
      queue.run(program.kernel("augment"), every_element, n, a, tableaus);
      eliminate();
      queue.run(program.kernel("extract"), every_element, n, tableaus, inverse);
    };
  };
  const auto step_by_step = [&] {
    for (size_t step = 0; step < n; ++step) {
      queue.run(program.kernel("choose_pivot"), a_group_each, n, step, tableaus, factors, pivots);
      queue.run(program.kernel("scale_row"), clkit::cover(2 * n, count).groups(group), n, step, tableaus,
                factors, pivots);
      queue.run(program.kernel("clear_column"), every_element, n, step, tableaus, factors, pivots);
    }
  };
  const auto in_one_group = [&] {
    queue.run(program.kernel("eliminate_in_group"), a_group_each, n, tableaus, factors);
  };
  const InverseCheck<Real> check(n, host.values, settings.input);

  const double operations = 2.0 * count * n * n * n;
  const bool large = operations > (sample.device().traits().large ? 2e11 : 1e9);
  const bool unsuited = sample.chosen_step().empty() && check.defeats_plain_pivoting();
  const char* const reason = "needs other pivots for this matrix";
  clkit::Ladder ladder(sample);
  ladder.add("three-kernels", on_tableaus(step_by_step)).too_slow_if(large).skip_if(unsuited, reason);
  ladder.add("one-group", on_tableaus(in_one_group)).too_slow_if(large || n > 256).skip_if(unsuited, reason);
  ladder.add("library", [&] { clkit::invert(queue, n, a, inverse, status); });
  ladder.check({inverse}, [&] { return check(queue.download(inverse)); });
  if (!settings.output.empty()) {
    clkit::save_npy(settings.output, host.shape, queue.download(inverse));
    sample.print("Wrote ", settings.output, " from the step ", ladder.last_step(), ".");
  }
  clkit::Work work = clkit::Work().bytes(2.0 * a.bytes());
  ladder.time(std::is_same_v<Real, double> ? work.flops64(operations) : work.flops(operations));
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  clkit::Sample sample(
      argc, argv, "Inverts a matrix, or a batch of them, in the precision of the file.",
      {clkit::input_file("input", settings.input, ".npy, .npz or CSV, of n x n or b x n x n"),
       clkit::output_file("output", settings.output, "where to write the inverse, as .npy"),
       clkit::option("batch", settings.batch, "how many random matrices").between(1, 1e9),
       clkit::option("double", settings.doubles, "compute in double precision")});
  if (settings.doubles || (!settings.input.empty() && clkit::NpyFile(settings.input, 2).needs_double())) {
    sample.device().require_fp64("an inverse in double precision");
    invert<double>(sample, settings);
  } else {
    invert<float>(sample, settings);
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
