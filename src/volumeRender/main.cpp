#include <clkit/sample/viewer.hpp>

#include <algorithm>
#include <cmath>

#include "reference.hpp"

namespace {

constexpr size_t brick = 8;

bool fits_an_image(const clkit::Device& device, const clkit::Volume& volume) {
  return device.info().has_images && volume.width <= device.query<size_t>(CL_DEVICE_IMAGE3D_MAX_WIDTH) &&
         volume.height <= device.query<size_t>(CL_DEVICE_IMAGE3D_MAX_HEIGHT) &&
         volume.depth <= device.query<size_t>(CL_DEVICE_IMAGE3D_MAX_DEPTH);
}

/// One level is for the rounding to bytes and of the sums.
clkit::Verdict compare_pixels(const std::vector<uint8_t>& got, const std::vector<Estimate>& expected) {
  clkit::Comparison comparison;
  for (size_t i = 0; i < got.size(); ++i) comparison.add(i, got[i], expected[i].value, 1 + expected[i].error);
  return comparison;
}

}  // namespace

int main(int argc, char** argv) try {
  clkit::Frames frames;
  clkit::Viewer viewer;
  std::string input;
  size_t width = 0;
  clkit::Sample sample(
      argc, argv, "Draws a volume by marching rays through it. Frames go once around it.",
      viewer.options(frames.options(
          {clkit::input_file("input", input,
                             ".npy, .npz or CSV, with the axes z, y, x; otherwise an orbital, --size a side"),
           clkit::option("width", width, "of the picture; otherwise one that suits the device")
               .between(1, 16384)})));
  const clkit::Queue& queue = sample.queue();
  const clkit::Device& device = sample.device();

  const clkit::Volume original = input.empty()
                                     ? make_orbital(sample.size(viewer.sizes({19, 128, 320}, 40, 320)))
                                     : clkit::Volume::load(input);
  if (std::max({original.width, original.height, original.depth}) > 65536)
    throw clkit::InputError("a volume may have at most 65536 voxels a side");
  const clkit::Volume volume = prepare(original);
  if (width == 0) width = sample.suited(viewer.sizes({17, 480, 1920}, 384));
  const size_t height = width - width / 3;
  sample.print("Volume: ", describe(original), ", drawn at ", width, "x", height);

  clkit::Orbit orbit(0.45f, 0.25f);
  View view(volume, width, height, orbit);
  const std::vector<clkit::float4> colour_map = make_colour_map(volume);
  const clkit::Buffer<clkit::float4> colours = queue.upload(colour_map);
  const clkit::Buffer<float> voxels = queue.upload(volume.values);
  const clkit::Buffer<uint32_t> pixels(device, width * height);
  std::optional<clkit::Image<float>> image;
  if (fits_an_image(device, volume))
    queue.write(volume.values, image.emplace(device, volume.width, volume.height, volume.depth));

  // Which bricks are empty does not depend on the view, so it is found once.
  const clkit::Range each_brick{clkit::divide_up(volume.width, brick), clkit::divide_up(volume.height, brick),
                                clkit::divide_up(volume.depth, brick)};
  const auto bricks =
      sample.output<uint8_t>(each_brick.items()[0] * each_brick.items()[1] * each_brick.items()[2]);
  queue.run(clkit::Program(device, "bricks.cl", {{"BRICK", brick}}).kernel("find_visible"), each_brick,
            voxels, view.size, visible_above, bricks);

  // In a square group the rays stay close together, and so do the voxels that they read.
  const auto renderer = [&](bool from_image, bool skipping) {
    const clkit::Defines defines = {
        {"IMAGE", from_image}, {"SKIPPING", skipping}, {"BRICK", brick}, {"COLOURS", colours.size()}};
    return [&, from_image, kernel = clkit::Program(device, "render.cl", defines).kernel("render")] {
      const clkit::Range range = clkit::cover(width, height).groups(8, 8);
      from_image ? queue.run(kernel, range, *image, bricks, colours, view, pixels)
                 : queue.run(kernel, range, voxels, bricks, colours, view, pixels);
    };
  };
  const auto fastest = renderer(image && !device.traits().cpu, true);  // a CPU has no sampler in hardware
  const auto render = [&] {
    view = View(volume, width, height, orbit);
    fastest();
    return clkit::Pixels(pixels, width, height);
  };

  if (viewer.wanted()) {
    const auto draw = [&] {
      orbit.follow(viewer.input());
      viewer.show(render());
    };
    return viewer.run(sample, "Drag to turn, scroll to zoom.", draw, [&] { orbit.turn += 0.01f; });
  }

  clkit::Ladder ladder(sample);
  ladder.add("buffer", renderer(false, false));
  ladder.add("image", renderer(image.has_value(), false))
      .skip_if(!image, "needs 3-D images as large as the volume");
  ladder.add("skipping", fastest);

  const clkit::CheckedRows rows(sample, {height}, 10'000'000 / width / volume.width);
  clkit::HostClock host;
  const auto expected =
      host.time([&] { return render_on_host(volume, colour_map, view, rows.numbers); }, rows.share());
  ladder.check({pixels},
               [&] { return compare_pixels(rows.of(queue.download(pixels.as<uint8_t>())), expected); });

  const clkit::Work work = clkit::Work().items(pixels.size(), "rays");
  host.report(sample, work);
  ladder.time(work);

  frames.write(sample, [&] {
    clkit::Picture now = render().download(queue);
    orbit.turn += 2 * M_PI / frames.count();
    return now;
  });
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
