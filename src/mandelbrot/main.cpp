#include <clkit/sample/viewer.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

namespace {

/// As in mandelbrot.cl.
struct View {
  float left, top, pixel;
  int32_t width, height, limit;
};

std::vector<double> escape_times_on_host(const View& view, const std::vector<size_t>& rows) {
  std::vector<double> times;
  for (const int row : rows) {
    for (int column = 0; column < view.width; ++column) {
      const float cx = std::fmaf(column, view.pixel, view.left), cy = std::fmaf(-row, view.pixel, view.top);
      float x = 0, y = 0, norm = 0;
      int count = 0;
      for (; count < view.limit && norm <= 256; ++count) {
        const float twice_x = x + x;
        x = std::fmaf(x, x, std::fmaf(-y, y, cx));
        y = std::fmaf(twice_x, y, cy);
        norm = std::fmaf(x, x, y * y);
      }
      times.push_back(count == view.limit ? count : count - std::log2(std::log2(1.0 * norm) / 8));
    }
  }
  return times;
}

/// What a picture shows of the plane around x + iy, or a part of that.
View look_at(double x, double y, double span, int width, int height, int limit, const clkit::Pan& part = {}) {
  const double whole_pixel = span / width, pixel = whole_pixel * part.size;
  return {static_cast<float>(x + whole_pixel * width * (part.left - 0.5) + pixel / 2),
          static_cast<float>(y - whole_pixel * height * (part.top - 0.5) - pixel / 2),
          static_cast<float>(pixel),
          width,
          height,
          limit};
}

}  // namespace

int main(int argc, char** argv) try {
  double x = -0.7, y = 0, span = 3.6;
  int limit = 0;
  clkit::PictureFiles files;
  clkit::Viewer viewer;
  clkit::Sample sample(
      argc, argv, "Draws the Mandelbrot set, --size pixels wide.",
      viewer.options(
          {clkit::output_file("output", files.output,
                              "where to write the picture: a PNG, JPEG, BMP, PGM or PPM"),
           clkit::option("x", x, "the real part at the centre").between(-4, 4),
           clkit::option("y", y, "the imaginary part at the centre").between(-4, 4),
           clkit::option("span", span, "the width of the view").between(1e-9, 16),
           clkit::option("iterations", limit, "how many a point of the set survives; otherwise 1000 or more")
               .between(1, 1e6)}));
  clkit::require_picture_name(files.output);
  const clkit::Queue& queue = sample.queue();

  const size_t width = sample.size(viewer.sizes({35, 1200, 6144}, 720)), height = width - width / 3;
  clkit::require_picture_size(width, height);
  // Finer pixels come closer to the set.
  if (limit == 0) limit = std::clamp<size_t>(height, viewer.wanted() ? 100 : 1000, 10'000);
  View view = look_at(x, y, span, width, height, limit);
  if (view.pixel < FLT_EPSILON * std::hypot(x, y))
    clkit::notice("a float cannot tell such close pixels apart");
  const clkit::Buffer<float> times = sample.output<float>(width * height);

  const clkit::Program program(sample.device(), "mandelbrot.cl");
  const clkit::Kernel simple = program.kernel("simple"), batched = program.kernel("batched");

  const bool has_vectors = sample.device().traits().target == clkit::Target::cpu;
  const auto in_batches = [&] { queue.run(batched, clkit::cover(width, height), times, view); };
  const auto in_vectors = [&] {
    queue.run(program.kernel("vectors"), clkit::cover(clkit::divide_up(width, 16), height), times, view);
  };
  const clkit::Buffer<uint32_t> pixels(sample.device(), times.size());
  const auto paint = [&](float turn) {
    queue.run(program.kernel("paint"), clkit::cover(width, height), times, view, turn, pixels);
    return clkit::Pixels(pixels, width, height);
  };

  if (viewer.wanted()) {
    clkit::Pan part;
    float turn = 0;
    const auto draw = [&] {
      part.follow(viewer.input());
      view = look_at(x, y, span, width, height, limit, part);
      if (viewer.input().changed) has_vectors ? in_vectors() : in_batches();
      viewer.show(paint(turn));
    };
    viewer.slider(
        clkit::option("iterations", limit, "how many a point of the set survives").between(16, 5000));
    return viewer.run(
        sample, "Drag to move, scroll to zoom.", draw, [&] { turn = std::fmod(turn + 0.01f, 5); },
        [&] { turn = 0; });
  }

  clkit::Ladder ladder(sample);
  ladder.add("simple", [&] { queue.run(simple, clkit::cover(width, height), times, view); });
  ladder.add("batched", in_batches);
  if (has_vectors) ladder.add("vectors", in_vectors);

  // The counts must agree exactly. The tolerance is for the logarithms in the fraction, and for its sum.
  const clkit::CheckedRows rows(sample, {height}, 200'000'000 / width / limit);
  clkit::HostClock host;
  const auto expected = host.time([&] { return escape_times_on_host(view, rows.numbers); }, rows.share());
  ladder.check({times}, [&] {
    return clkit::compare(rows.of(queue.download(times)), expected, {1e-5, FLT_EPSILON});
  });

  const std::vector<float> result = queue.download(times);
  if (!files.output.empty()) files.write(sample, paint(0).download(queue), ladder.last_step());

  // An iteration is three multiply-adds and an addition.
  const double iterations = std::accumulate(result.begin(), result.end(), 0.0);
  const clkit::Work work =
      clkit::Work().flops(7 * iterations).bytes(times.bytes()).items(iterations, "steps");
  host.report(sample, work);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
