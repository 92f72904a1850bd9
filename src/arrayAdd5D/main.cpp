#include "problem.hpp"

#include <cmath>

namespace {

/// The kernels' struct of that name.
struct Axes {
  explicit Axes(const std::vector<size_t>& values)
      : of{values[0], values[1], values[2], values[3], values[4]} {}
  uint64_t of[axes];
};

// A sum is rounded alike on every device, so the check is exact.
template <class T>
clkit::Verdict compare_sums(const std::vector<T>& got, const std::vector<T>& expected) {
  clkit::Comparison comparison;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (std::isnan(expected[i])) {
      comparison.add_undefined(i, got[i]);
    } else {
      comparison.add(i, got[i], expected[i]);
    }
  }
  return comparison;
}

template <class T>
void add_arrays(clkit::Sample& sample, const Settings& settings) {
  const clkit::Queue& queue = sample.queue();
  const Problem<T> problem(sample, settings);
  const clkit::Shape& shape = problem.a_layout.shape;
  const size_t n = clkit::element_count(shape);
  sample.print("Adding into ", clkit::describe(problem.shape), " of ",
               std::is_integral_v<T> ? "int32." : "float32.");

  const clkit::View<T> a(queue.upload(problem.a), problem.a_layout),
      b(queue.upload(problem.b), problem.b_layout);
  const clkit::View<T> c(sample.output<T>(n), shape);
  if (settings.explain) sample.print("\n", clkit::explain_add(sample.device(), a, b, c), "\n");

  // Integers are added as unsigned ones, which wrap around as NumPy's do.
  using Bits = std::conditional_t<std::is_integral_v<T>, uint32_t, T>;
  const clkit::Program program(sample.device(), "add5d.cl", {{"T", clkit::element_type<Bits>.name()}});
  const auto step = [&](const char* kernel, const clkit::Range& range) {
    return [&, kernel = program.kernel(kernel), range] {
      queue.run(kernel, range, clkit::Buffer<Bits>(a.buffer), Axes(a.layout.strides),
                clkit::Buffer<Bits>(b.buffer), Axes(b.layout.strides), clkit::Buffer<Bits>(c.buffer),
                Axes(shape), n);
    };
  };
  const size_t fours = n == 0 ? 0 : n / shape[4] * clkit::divide_up(shape[4], 4);
  const bool wide = n > INT32_MAX;
  const char* const too_wide = "counts in 32 bits";

  clkit::Ladder ladder(sample);
  if (settings.sweep) {
    for (size_t group = 8; group <= sample.device().info().max_group_size && group <= 1024; group *= 2) {
      ladder.add(clkit::concat("narrow-", group), step("add_narrow", clkit::cover(n).groups(group)))
          .skip_if(wide, too_wide);
      ladder.add(clkit::concat("four-", group), step("add_four", clkit::cover(fours).groups(group)))
          .skip_if(wide, too_wide);
    }
  } else {
    ladder.add("uncoalesced", step("add_uncoalesced", clkit::cover(n))).too_slow_if(wide);
    ladder.add("naive", step("add_naive", clkit::cover(n)));
    ladder.add("narrow", step("add_narrow", clkit::cover(n))).skip_if(wide, too_wide);
    ladder.add("four", step("add_four", clkit::cover(fours))).skip_if(wide, too_wide);
  }
  ladder.add("library", [&] { clkit::add(queue, a, b, c); });

  const std::vector<T> expected = problem.sum_on_host();
  std::vector<T> got(n);
  ladder.check({c.buffer}, [&] {
    queue.read(c.buffer, got);
    return compare_sums(got, expected);
  });
  if (!settings.output.empty()) {
    clkit::save_npy(settings.output, problem.shape, got);
    sample.print("Wrote ", settings.output, " from the step ", ladder.last_step(), ".");
  }

  // Each array crosses the memory bus once, however often broadcasting repeats it.
  ladder.time(clkit::Work().bytes(1.0 * a.buffer.bytes() + b.buffer.bytes() + c.buffer.bytes()));
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  clkit::Sample sample(
      argc, argv, "Adds two arrays of up to five axes, with NumPy's broadcasting.",
      {clkit::input_file("a", settings.a, "the first array, a .npy, .npz or CSV file"),
       clkit::input_file("b", settings.b, "the second array"),
       clkit::output_file("output", settings.output, "where to write the sum, as .npy"),
       clkit::option("shape", settings.shape,
                     "the shape of random arrays; --size sets only the two outer axes"),
       clkit::option("shape-b", settings.shape_b, "another shape for the random b, such as 4,1,64,1,64"),
       clkit::option("permute-b", settings.permute_b, "add b's transposed view, such as 0,1,4,3,2"),
       clkit::option("type", settings.type, "of the arrays; two files of integers are added as int32")
           .one_of({"float32", "int32"}),
       clkit::option("explain", settings.explain, "show how the library derives its group and grid size"),
       clkit::option("sweep", settings.sweep, "measure each group size")});
  if (adds_integers(settings)) {
    add_arrays<int32_t>(sample, settings);
  } else {
    add_arrays<float>(sample, settings);
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
