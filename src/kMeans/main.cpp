#include "lloyd.hpp"
#include "points.hpp"
#include "seeding.hpp"

#include <clkit/io/npy.hpp>

namespace {

constexpr size_t most_steps = 300;

struct Clustering {
  std::vector<float> before, centres;  // those that gave the labels, and the means of their points
  std::vector<uint32_t> labels;
  size_t steps = 0;
  double inertia = INFINITY;
};

/// Steps until the centres move by less than a thousandth of the points' spread.
Clustering settle(const clkit::Queue& queue, const Lloyd& lloyd, const Points& points) {
  double variance = 0, moved = INFINITY;
  for (const double value : points.values) variance += value * value / points.values.size();

  Clustering result;
  result.centres = queue.download(lloyd.centres.buffer);
  for (; moved > 1e-6 * variance && result.steps < most_steps; ++result.steps) {
    lloyd.assign();
    lloyd.move_centres();
    result.before = std::exchange(result.centres, queue.download(lloyd.centres.buffer));
    moved = 0;
    for (size_t i = 0; i < result.centres.size(); ++i)
      moved += std::pow(result.centres[i] - result.before[i], 2);
  }
  result.labels = queue.download(lloyd.labels);
  result.inertia = inertia(points, result.labels, result.centres);
  return result;
}

}  // namespace

int main(int argc, char** argv) try {
  std::string input, output, centres_file, picture;
  size_t clusters = 12, restarts = 5, width = 2;
  clkit::Sample sample(
      argc, argv, "Sorts points into clusters. Without --input, it makes --size of them in blobs.",
      {clkit::input_file("input", input, "the points, one in each row"),
       clkit::option("clusters", clusters, "how many to find").between(1, 1 << 20),
       clkit::option("restarts", restarts, "how many starts to try; the best is kept").between(1, 1000),
       clkit::option("dimensions", width, "of the points that it makes").between(1, 1 << 16),
       clkit::output_file("output", output, "where to write each point's cluster, as .npy"),
       clkit::output_file("centres", centres_file, "where to write the centres, as .npy"),
       clkit::output_file("picture", picture, "where to draw the first two coordinates")});
  const clkit::Queue& queue = sample.queue();
  if (!picture.empty()) clkit::require_picture_name(picture);
  if (sample.quick()) restarts = 1;

  const Points points(input.empty()
                          ? blobs(sample.random(), std::max(sample.size({101, 100'000, 1'000'000}), clusters),
                                  width, clusters)
                          : clkit::load_npy<double>(input));
  if (clusters > points.count)
    throw clkit::InputError(
        clkit::concat("there are only ", points.count, " points for ", clusters, " clusters"));
  sample.print(points.count, " points of ", points.width, " coordinates, in ", clusters, " clusters.");
  const clkit::View<float> on_device = clkit::view(queue.upload(points.values), {points.count, points.width});

  const Lloyd lloyd(queue, on_device, clusters);
  Clustering best;
  for (size_t start = 1; start <= restarts; ++start) {
    seed(queue, on_device, lloyd.centres, sample.random());
    Clustering tried = settle(queue, lloyd, points);
    sample.print("Start ", start, ": ", tried.steps, " steps, inertia ", clkit::format("%.6g", tried.inertia),
                 ".");
    if (start == 1 || tried.inertia < best.inertia) best = std::move(tried);
  }

  const std::vector<size_t> checked =
      sample.spot_checks({points.count}, clkit::divide_up(1 << 28, best.centres.size()));
  sample.check("labels", check_labels(points, checked, best.labels, best.before));
  sample.check("centres", check_centres(points, best.labels, best.centres));
  if (!output.empty()) clkit::save_npy(output, {points.count}, best.labels);
  if (!centres_file.empty())
    clkit::save_npy(centres_file, {clusters, points.width}, points.restored(best.centres));
  if (!picture.empty()) clkit::save_picture(picture, draw(points, best.labels, best.centres));

  sample.time("assign", clkit::Work().flops(2.0 * points.values.size() * clusters), [&] { lloyd.assign(); });
  sample.time("move", clkit::Work().bytes(on_device.buffer.bytes()), [&] { lloyd.move_centres(); });
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
