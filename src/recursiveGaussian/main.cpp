#include <clkit/sample/planes.hpp>
#include <clkit/sample/viewer.hpp>

#include <cfloat>
#include <climits>
#include <cmath>

#include "deriche.hpp"

namespace {

/// The differences between Deriche's weights and the Gaussian's add up to less than this, at any sigma.
constexpr double fit_error = 0.001;

}  // namespace

int main(int argc, char** argv) try {
  clkit::PictureFiles files;
  clkit::Viewer viewer;
  double sigma = 10;
  clkit::Sample sample(
      argc, argv, "Blurs a picture with a Gaussian, at a cost that does not depend on its width.",
      viewer.options(files.options(
          {clkit::option("sigma", sigma, "the standard deviation, in pixels").between(0.5, 1000)})));
  const clkit::Queue& queue = sample.queue();
  const clkit::Device& device = sample.device();

  // Longer segments have fewer states to keep, but need more registers.
  const int segment = device.traits().large ? 64 : 32;

  // Padding with the nearest pixel changes nothing, since the filter sees that past the edge anyway.
  const clkit::Picture picture = files.read(sample, viewer.sizes({61, 1440, 6144}, 720));
  const clkit::Planes planes(picture, segment);
  if (planes.size() / planes.count > INT_MAX) throw clkit::InputError("the picture is too long and thin");
  const std::vector<float> values = planes.split<float>(picture);
  const clkit::Buffer<float> in = queue.upload(values), between(device, in.size()), out(device, in.size());
  const clkit::Buffer<clkit::float4> columns(device, 2 * in.size() / segment), rows(device, columns.size());

  Filter filter = design_filter(sigma, segment);
  const clkit::Program program(device, "gaussian.cl", {{"SEGMENT", segment}});
  const clkit::Kernel blur_lines = program.kernel("blur_lines");

  const clkit::Range tiles{planes.width, planes.height / segment, planes.count};
  const auto connect = [&](const clkit::Buffer<clkit::float4>& states, size_t lines, size_t length) {
    queue.run(program.kernel("connect"), clkit::Range{2 * lines, planes.count}.groups(segment), states,
              filter, length / segment);
  };
  const auto in_tiles = [&] {
    queue.run(program.kernel("summarise_columns"), tiles, in, columns, filter);
    connect(columns, planes.width, planes.height);
    queue.run(program.kernel("summarise_rows"), tiles, in, columns, rows, filter);
    connect(rows, planes.height, planes.width);
    queue.run(program.kernel("blur_tiles"), tiles, in, columns, rows, out, filter);
  };

  if (viewer.wanted()) {
    viewer.slider(clkit::option("sigma", sigma, "the standard deviation, in pixels").between(0.5, 60));
    return viewer.run(sample, "Drag to move, scroll to zoom.", [&] {
      filter = design_filter(sigma, segment);
      in_tiles();
      viewer.compare({in, planes}, {out, planes});
    });
  }

  clkit::Ladder ladder(sample);
  ladder.add("lines", [&] {
    queue.run(blur_lines, clkit::Range{planes.width, planes.count}.groups(segment), in, between, filter,
              planes.height, planes.width, 1);
    queue.run(blur_lines, clkit::Range{planes.height, planes.count}.groups(segment), between, out, filter,
              planes.width, 1, planes.width);
  });
  ladder.add("tiles", in_tiles);

  // The host convolves with the true Gaussian. On each axis, half of the fit's error can meet 255 and the
  // other half 0; and a state gathers rounding errors over about sigma steps.
  const std::vector<double> weights = clkit::gaussian_weights(sigma, std::ceil(5 * sigma));
  const clkit::Tolerance tolerance{255 * (fit_error + 8 * sigma * FLT_EPSILON)};
  const clkit::CheckedRows checked(sample, {planes.count, planes.height},
                                   100'000'000 / weights.size() / planes.width);
  clkit::HostClock host;
  const auto expected =
      host.time([&] { return planes.convolve_rows(values, weights, checked.numbers); }, checked.share());
  ladder.check({between, out},
               [&] { return clkit::compare(checked.of(queue.download(out)), expected, tolerance); });
  if (!files.output.empty()) files.write(sample, planes.join(queue.download(out)), ladder.last_step());

  // Each axis reads the planes once and writes them once, at the least.
  const clkit::Work work = clkit::Work().bytes(4.0 * in.bytes()).items(picture.pixels(), "pixels");
  host.report(sample, work);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
