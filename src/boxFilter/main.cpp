#include <clkit/sample/viewer.hpp>

#include <algorithm>

#include "reference.hpp"

namespace {

constexpr int largest_radius = 2000;  // a box's sum must fit 32 bits
constexpr int largest_fused_radius = 24, fused_rows = 32;

}  // namespace

int main(int argc, char** argv) try {
  clkit::PictureFiles files;
  clkit::Viewer viewer;
  int radius = 8;
  clkit::Sample sample(
      argc, argv, "Blurs a picture: each value becomes the mean of a square around it.",
      viewer.options(files.options({clkit::option("radius", radius, "the square's side is twice this, plus 1")
                                        .between(0, largest_radius)})));
  const clkit::Queue& queue = sample.queue();
  const clkit::Device& device = sample.device();

  const clkit::Picture picture = files.read(sample, viewer.sizes({23, 1920, 8192}));
  const clkit::PictureBuffer in(queue, picture), out = in.twin();
  const clkit::Buffer<uint32_t> column_sums(device, in.values.size());

  // A sliding sum starts with a whole window, so a run is long enough to pay for that.
  const size_t run = clkit::round_up(std::max(32, 4 * radius), clkit::PictureBuffer::span);
  const clkit::Program program(
      device, "box.cl",
      {{"CHANNELS", picture.channels}, {"FIXED_RADIUS", viewer.wanted() ? -1 : radius}, {"RUN", run}});
  const clkit::Kernel direct = program.kernel("box_direct");
  const clkit::Kernel sum_columns = program.kernel("sum_columns"),
                      average_rows = program.kernel("average_rows");
  const auto sliding = [&] {
    queue.run(sum_columns, in.cover_strips(run), in.values, column_sums, in.layout, radius);
    queue.run(average_rows, clkit::cover(clkit::divide_up(picture.width, run), picture.height), column_sums,
              out.values, in.layout, radius);
  };

  if (viewer.wanted()) {
    viewer.slider(clkit::option("radius", radius, "the square's side is twice this, plus 1").between(0, 64));
    return viewer.run(sample, "Drag to move, scroll to zoom.", [&] {
      sliding();
      viewer.compare(in, out);
    });
  }

  clkit::Ladder ladder(sample);
  const double direct_reads = (2.0 * radius + 1) * (2.0 * radius + 1) * picture.values.size();
  ladder
      .add("direct", [&] { queue.run(direct, in.cover_values(), in.values, out.values, in.layout, radius); })
      .too_slow_if(direct_reads > 1e6 * sample.suited({1, 200, 50'000}));
  ladder.add("sliding", sliding);

  const size_t group = std::min<size_t>(device.traits().group_size, 128);
  const size_t apron = clkit::divide_up(radius * picture.channels, in.span);
  std::optional<clkit::Kernel> fused;
  ladder
      .add("fused",
           [&] {
             if (!fused) {
               const clkit::Defines defines = {{"CHANNELS", picture.channels},
                                               {"RADIUS", radius},
                                               {"GROUP", group},
                                               {"APRON", apron},
                                               {"ROWS", fused_rows}};
               fused = clkit::Program(device, "box_fused.cl", defines).kernel("box_fused");
             }
             const size_t groups = clkit::divide_up(picture.row_size(), (group - 2 * apron) * in.span);
             queue.run(*fused, clkit::Range{groups * group, clkit::divide_up(picture.height, fused_rows)},
                       in.values, out.values, in.layout);
           })
      .skip_if(radius > largest_fused_radius,
               clkit::concat("needs a radius of at most ", largest_fused_radius));

  // The sums are whole numbers, so the check is exact.
  clkit::HostClock host;
  const clkit::Picture expected = host.time([&] { return box_filter_on_host(picture, radius); });
  ladder.check({out.values}, [&] { return clkit::compare(out.download(queue).values, expected.values); });
  files.write(sample, out.download(queue), ladder.last_step());

  host.report(sample, in.filter_work());
  ladder.time(in.filter_work());
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
