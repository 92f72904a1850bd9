#include <clkit/sample/planes.hpp>

#include <cfloat>
#include <climits>
#include <cmath>

#include "deriche.hpp"

namespace {

constexpr int segment = 32;

/// The differences between Deriche's weights and the Gaussian's add up to less than this, at any sigma.
constexpr double fit_error = 0.001;

}  // namespace

int main(int argc, char** argv) try {
  clkit::PictureFiles files;
  double sigma = 10;
  clkit::Sample sample(
      argc, argv, "Blurs a picture with a Gaussian, at a cost that does not depend on its width.",
      files.options({clkit::option("sigma", sigma, "the standard deviation, in pixels").between(0.5, 1000)}));
  const clkit::Queue& queue = sample.queue();
  const clkit::Device& device = sample.device();

  // Padding with the nearest pixel changes nothing, since the filter sees that past the edge anyway.
  const clkit::Picture picture = files.read(sample, {61, 1440, 6144});
  const clkit::Planes planes(picture, segment);
  if (planes.size() / planes.count > INT_MAX) throw clkit::InputError("the picture is too long and thin");
  const std::vector<float> values = planes.split<float>(picture);
  const clkit::Buffer<float> in = queue.upload(values), between(device, in.size()), out(device, in.size());
  const clkit::Buffer<clkit::float4> downward(device, in.size() / segment), upward(device, downward.size());

  const Filter filter = design_filter(sigma, segment);
  const clkit::Program program(device, "gaussian.cl", {{"SEGMENT", segment}});
  const clkit::Kernel blur_lines = program.kernel("blur_lines"), summarise = program.kernel("summarise"),
                      connect = program.kernel("connect"), blur_segments = program.kernel("blur_segments");

  clkit::Ladder ladder(sample);
  ladder.add("lines", [&] {
    queue.run(blur_lines, clkit::Range{planes.width, planes.count}.groups(segment), in, between, filter,
              planes.height, planes.width, 1);
    queue.run(blur_lines, clkit::Range{planes.height, planes.count}.groups(segment), between, out, filter,
              planes.width, 1, planes.width);
  });

  const auto blur_and_transpose = [&](const clkit::Buffer<float>& from, const clkit::Buffer<float>& to,
                                      size_t width, size_t height) {
    const clkit::Range segments = clkit::Range{width, height / segment, planes.count}.groups(segment);
    queue.run(summarise, segments, from, downward, upward, filter);
    queue.run(connect, clkit::Range{width, 2, planes.count}.groups(segment), from, downward, upward, filter,
              height);
    queue.run(blur_segments, segments, from, downward, upward, to, filter);
  };
  ladder.add("segments", [&] {
    blur_and_transpose(in, between, planes.width, planes.height);
    blur_and_transpose(between, out, planes.height, planes.width);
  });

  // The host convolves with the true Gaussian. On each axis, half of the fit's error can meet 255 and the
  // other half 0; and a state gathers rounding errors over about sigma steps.
  const std::vector<double> weights = clkit::gaussian_weights(sigma, std::ceil(5 * sigma));
  const clkit::Tolerance tolerance{255 * (fit_error + 8 * sigma * FLT_EPSILON)};
  const clkit::CheckedRows rows(sample, {planes.count, planes.height},
                                100'000'000 / weights.size() / planes.width);
  clkit::HostClock host;
  const auto expected =
      host.time([&] { return planes.convolve_rows(values, weights, rows.numbers); }, rows.share());
  ladder.check({between, out},
               [&] { return clkit::compare(rows.of(queue.download(out)), expected, tolerance); });
  if (!files.output.empty()) files.write(sample, planes.join(queue.download(out)), ladder.last_step());

  // Each axis reads the planes once and writes them once, at the least.
  const clkit::Work work = clkit::Work().bytes(4.0 * in.bytes()).items(picture.pixels(), "pixels");
  host.report(sample, work);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
