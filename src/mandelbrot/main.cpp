#include <clkit/sample/pictures.hpp>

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

/// The set is black. Around it the colours go round a wheel, ever more slowly.
clkit::Picture paint(const View& view, const std::vector<float>& times) {
  const clkit::float3 wheel[] = {{2, 6, 40}, {24, 92, 200}, {236, 252, 255}, {255, 168, 16}, {110, 10, 40}};
  clkit::Picture picture(view.width, view.height, 3);
  for (size_t pixel = 0; pixel < times.size(); ++pixel) {
    if (!(times[pixel] < view.limit)) continue;
    const float turn = 1.5f * std::log1p(std::pow(std::fmax(times[pixel], 0.0f) / 22, 1.5f));
    const int stop = static_cast<int>(turn);
    const clkit::float3 from = wheel[stop % 5], to = wheel[(stop + 1) % 5];
    picture.values[3 * pixel] = from.x + (turn - stop) * (to.x - from.x);
    picture.values[3 * pixel + 1] = from.y + (turn - stop) * (to.y - from.y);
    picture.values[3 * pixel + 2] = from.z + (turn - stop) * (to.z - from.z);
  }
  return picture;
}

}  // namespace

int main(int argc, char** argv) try {
  double x = -0.7, y = 0, span = 3.6;
  int limit = 0;
  clkit::PictureFiles files;
  clkit::Sample sample(
      argc, argv, "Draws the Mandelbrot set, --size pixels wide.",
      {clkit::output_file("output", files.output, "where to write the picture: a PNG, JPEG, BMP, PGM or PPM"),
       clkit::option("x", x, "the real part at the centre").between(-4, 4),
       clkit::option("y", y, "the imaginary part at the centre").between(-4, 4),
       clkit::option("span", span, "the width of the view").between(1e-9, 16),
       clkit::option("iterations", limit, "how many a point of the set survives; otherwise 1000 or more")
           .between(1, 1e6)});
  clkit::require_picture_name(files.output);
  const clkit::Queue& queue = sample.queue();

  const size_t width = sample.size({35, 1200, 6144}), height = width - width / 3;
  clkit::require_picture_size(width, height);
  if (limit == 0) limit = std::clamp<size_t>(height, 1000, 10'000);  // finer pixels come closer to the set
  const double pixel = span / width;
  const View view{static_cast<float>(x - pixel * (width - 1) / 2),
                  static_cast<float>(y + pixel * (height - 1) / 2),
                  static_cast<float>(pixel),
                  static_cast<int32_t>(width),
                  static_cast<int32_t>(height),
                  limit};
  if (pixel < FLT_EPSILON * std::hypot(x, y)) clkit::notice("a float cannot tell such close pixels apart");
  const clkit::Buffer<float> times = sample.output<float>(width * height);

  const clkit::Program program(sample.device(), "mandelbrot.cl");
  const clkit::Kernel simple = program.kernel("simple"), batched = program.kernel("batched");

  clkit::Ladder ladder(sample);
  ladder.add("simple", [&] { queue.run(simple, clkit::cover(width, height), times, view); });
  ladder.add("batched", [&] { queue.run(batched, clkit::cover(width, height), times, view); });
  if (sample.device().traits().target == clkit::Target::cpu) {
    ladder.add("vectors", [&, vectors = program.kernel("vectors")] {
      queue.run(vectors, clkit::cover(clkit::divide_up(width, 16), height), times, view);
    });
  }

  // The counts must agree exactly. The tolerance is for the logarithms in the fraction, and for its sum.
  const clkit::CheckedRows rows(sample, {height}, 200'000'000 / width / limit);
  clkit::HostClock host;
  const auto expected = host.time([&] { return escape_times_on_host(view, rows.numbers); }, rows.share());
  ladder.check({times}, [&] {
    return clkit::compare(rows.of(queue.download(times)), expected, {1e-5, FLT_EPSILON});
  });

  const std::vector<float> result = queue.download(times);
  if (!files.output.empty()) files.write(sample, paint(view, result), ladder.last_step());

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
