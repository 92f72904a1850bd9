#include "sobol.hpp"

#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>

#include <cfloat>
#include <cmath>

namespace {

/// `count` points, as a row of `pitch` coordinates for each dimension.
struct Points {
  size_t count, dimensions, pitch;
  clkit::Buffer<float> coordinates;
};

/// Sobol's test function weights axis k by 1 / (k + 2).
double weight(size_t axis) { return 1.0 / (axis + 2); }

double integral_on_host(const Points& points, const std::vector<float>& coordinates) {
  double sum = 0;
  for (size_t i = 0; i < points.count; ++i) {
    double product = 1;
    for (size_t axis = 0; axis < points.dimensions; ++axis) {
      product *= 1 + weight(axis) * (std::fabs(4.0 * coordinates[axis * points.pitch + i] - 2) - 1);
    }
    sum += product;
  }
  return sum / points.count;
}

double integrand_deviation(size_t dimensions) {
  double mean_square = 1;
  for (size_t axis = 0; axis < dimensions; ++axis) mean_square *= 1 + weight(axis) * weight(axis) / 3;
  return std::sqrt(mean_square - 1);
}

/// Prints how the two estimates improve with more points, and checks the last of each.
void compare_integrals(clkit::Sample& sample, const Points& sobol,
                       const std::vector<float>& host_coordinates) {
  const clkit::Queue& queue = sample.queue();
  const clkit::Program program(sample.device(), "integral.cl");
  const auto excess_at = [&](const clkit::Buffer<float>& coordinates) {
    clkit::Buffer<float> excess = sample.output<float>(sobol.count);
    queue.run(program.kernel("integrand_excess"), clkit::cover(sobol.count), coordinates, sobol.pitch,
              sobol.dimensions, excess, sobol.count);
    return excess;
  };
  const clkit::Buffer<float> random = sample.output<float>(sobol.coordinates.size());
  const clkit::Range rows =
      clkit::cover(sobol.pitch / 4, sobol.dimensions).groups(sample.device().traits().group_size, 1);
  queue.run(program.kernel("random_points"), rows, random, sobol.pitch, sample.seed());
  const clkit::Buffer<float> sobol_excess = excess_at(sobol.coordinates), random_excess = excess_at(random);

  sample.print("\nThe error of an integral over ", sobol.dimensions, " dimensions:");
  sample.print("    points     Sobol    random  expected of random");
  double sobol_error = 0, random_error = 0, expected_error = 0;
  for (size_t count = 0; count < sobol.count;) {
    count = std::min(count == 0 ? 64 : 4 * count, sobol.count);
    sobol_error = clkit::reduce(queue, sobol_excess.slice(0, count)) / count;
    random_error = clkit::reduce(queue, random_excess.slice(0, count)) / count;
    expected_error = integrand_deviation(sobol.dimensions) / std::sqrt(count);
    sample.print(clkit::format("%10zu  %8.1e  %8.1e  %8.1e", count, std::fabs(sobol_error),
                               std::fabs(random_error), expected_error));
  }

  // Each of the integrand's factors is off by a few roundings.
  const double exact = integral_on_host(sobol, host_coordinates);
  clkit::Comparison sobol_estimate, random_estimate;
  sobol_estimate.add(0, 1 + sobol_error, exact, 4 * sobol.dimensions * FLT_EPSILON * exact);
  random_estimate.add(0, 1 + random_error, 1, 6 * expected_error);
  sample.check("Sobol's estimate", sobol_estimate);
  sample.check("the random estimate", random_estimate);
}

}  // namespace

int main(int argc, char** argv) try {
  // Options
  size_t dimensions = 8;
  std::string output;
  clkit::Sample sample(
      argc, argv, "Makes Sobol's points, and compares them with random ones in an integral.",
      {clkit::option("dimensions", dimensions, "coordinates of each point").between(1, most_dimensions),
       clkit::output_file("output", output, "save the points as a .npy file, a row for each dimension")});
  const clkit::Queue& queue = sample.queue();
  const clkit::Traits& traits = sample.device().traits();
  const size_t n = sample.size({1001, 1 << 20, 1 << 23});
  if (n > 1u << 31) throw clkit::InputError("--size: the kernels count up to 2147483648 points");

  // Data
  const size_t pitch = clkit::round_up(n, 4);
  const Points points{n, dimensions, pitch, {sample.device(), clkit::element_count({dimensions, pitch})}};
  const std::vector<uint32_t> host_directions = direction_numbers(dimensions);
  const clkit::Buffer<uint32_t> directions = queue.upload(host_directions);

  // Kernels. A CPU's work-item writes one long stretch; a GPU's group writes side by side.
  const size_t group = traits.cpu ? 1 : 64, steps = traits.cpu ? 4096 : 32;
  const clkit::Program program(sample.device(), "sobol.cl", {{"STEPS", steps}});
  const auto run = [&](const char* kernel, const clkit::Range& range) {
    queue.run(program.kernel(kernel), range, directions, points.coordinates, pitch);
  };
  clkit::Ladder ladder(sample);
  ladder.add("direct",
             [&] { run("sobol_direct", clkit::cover(pitch, dimensions).groups(traits.group_size)); });
  ladder.add("stepping", [&] {
    run("sobol_stepping", clkit::cover(clkit::divide_up(pitch / 4, steps), dimensions).groups(group));
  });

  // Check
  std::vector<float> expected(points.coordinates.size());
  const double start = clkit::now();
  sobol_on_host(host_directions, pitch, expected);
  const clkit::Timing host{clkit::now() - start};
  ladder.check({points.coordinates},
               [&] { return clkit::compare(queue.download(points.coordinates), expected); });
  compare_integrals(sample, points, expected);

  if (!output.empty()) {
    std::vector<float> rows(dimensions * n);
    for (size_t axis = 0; axis < dimensions; ++axis) {
      queue.read(points.coordinates.slice(axis * pitch, n), clkit::Span(&rows[axis * n], n));
    }
    clkit::save_npy(output, {dimensions, n}, rows);
    sample.print("The step ", ladder.last_step(), " wrote ", output, ".");
  }

  // Timing
  const clkit::Work work = clkit::Work().items(expected.size(), "numbers");
  sample.report("host", work, host);
  ladder.time(clkit::Work(work).bytes(points.coordinates.bytes()));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
