#include <clkit/algorithms.hpp>
#include <clkit/sample/planes.hpp>
#include <clkit/sample/viewer.hpp>

#include <algorithm>
#include <cfloat>

namespace {

constexpr size_t run = 32;  // rows for each work-item of the fused kernel
constexpr int largest_fused_radius = 24;

}  // namespace

int main(int argc, char** argv) try {
  clkit::PictureFiles files;
  clkit::Viewer viewer;
  int radius = 8;
  double sigma = 0;
  clkit::Sample sample(
      argc, argv, "Blurs a picture with a Gaussian, in a pass down the columns and one along the rows.",
      viewer.options(files.options(
          {clkit::option("radius", radius, "a pass has twice this many taps, plus 1").between(0, 1000),
           clkit::option("sigma", sigma, "the standard deviation; otherwise a third of the radius")
               .between(0.01, 1e6)})));
  const clkit::Queue& queue = sample.queue();
  const clkit::Device& device = sample.device();

  const clkit::Picture picture = files.read(sample, viewer.sizes({23, 1440, 6144}, 480));
  const clkit::Planes planes(picture);
  const std::vector<float> values = planes.split<float>(picture);
  const clkit::Buffer<float> in = queue.upload(values), between(device, in.size()), out(device, in.size());
  const clkit::int2 size{static_cast<int>(planes.width), static_cast<int>(planes.height)};

  if (sigma == 0) sigma = std::max(radius, 1) / 3.0;
  std::vector<double> weights;
  const clkit::Buffer<float> taps(device, 2 * radius + 1);
  const auto set_taps = [&] {
    weights = clkit::gaussian_weights(sigma, radius);
    queue.write(std::vector<float>(weights.begin(), weights.end()), taps);
  };
  set_taps();

  const clkit::Program program(device, "convolve.cl", {{"RADIUS", radius}});
  const clkit::Kernel square = program.kernel("convolve_square"), axis = program.kernel("convolve_axis");
  const clkit::Range each_value = clkit::cover(planes.width, planes.height, planes.count);
  const auto separable = [&] {
    queue.run(axis, each_value, in, taps, between, size, clkit::int2{0, 1});
    queue.run(axis, each_value, between, taps, out, size, clkit::int2{1, 0});
  };

  if (viewer.wanted()) {
    viewer.slider(clkit::option("sigma", sigma, "the standard deviation").between(0.1, radius + 1));
    return viewer.run(sample, "Drag to move, scroll to zoom.", [&] {
      set_taps();
      separable();
      viewer.compare({in, planes}, {out, planes});
    });
  }

  clkit::Ladder ladder(sample);
  ladder.add("square", [&] { queue.run(square, each_value, in, taps, out, size); })
      .too_slow_if(1.0 * taps.size() * taps.size() * in.size() > 1e6 * sample.suited({1, 200, 50'000}));
  ladder.add("separable", separable)
      .too_slow_if(1.0 * taps.size() * in.size() > 1e6 * sample.suited({100, 500, 500'000}));

  const size_t group =
      std::min<size_t>(device.traits().group_size, device.info().local_memory / (run * sizeof(float)));
  std::optional<clkit::Kernel> fused;
  ladder
      .add("fused",
           [&] {
             if (!fused)
               fused =
                   clkit::Program(device, "fused.cl", {{"RADIUS", radius}, {"RUN", run}, {"GROUP", group}})
                       .kernel("convolve_fused");
             const size_t groups = clkit::divide_up(planes.width, group - 2 * radius);
             queue.run(*fused,
                       clkit::Range{groups * group, clkit::divide_up(planes.height, run), planes.count}, in,
                       taps, out, size);
           })
      .skip_if(radius > largest_fused_radius,
               clkit::concat("needs a radius of at most ", largest_fused_radius));

  ladder.add("library", [&] {
    const size_t plane = picture.pixels();
    for (size_t start = 0; start < in.size(); start += plane)
      clkit::convolve_separable(queue, planes.height, planes.width, in.slice(start, plane),
                                out.slice(start, plane), taps, taps);
  });

  // Each of the two sums is at most 255, and is rounded once for each tap.
  const clkit::Tolerance tolerance{255 * FLT_EPSILON * (taps.size() + 1)};
  const clkit::CheckedRows rows(sample, {planes.count, planes.height},
                                100'000'000 / taps.size() / planes.width);
  clkit::HostClock host;
  const auto expected =
      host.time([&] { return planes.convolve_rows(values, weights, rows.numbers); }, rows.share());
  ladder.check({between, out},
               [&] { return clkit::compare(rows.of(queue.download(out)), expected, tolerance); });
  if (!files.output.empty()) files.write(sample, planes.join(queue.download(out)), ladder.last_step());

  const clkit::Work work = clkit::Work()
                               .bytes(2.0 * in.bytes())
                               .flops(4.0 * taps.size() * in.size())
                               .items(picture.pixels(), "pixels");
  host.report(sample, work);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
