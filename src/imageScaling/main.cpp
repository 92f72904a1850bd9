#include <clkit/sample/viewer.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "reference.hpp"

namespace {

constexpr int rows_per_item = 4;

/// A sampler may keep its weights to 8 bits. Across a step of 255 that is a level on each of two axes.
constexpr double sampler_error = 2;

bool fits_an_image(const clkit::Device& device, const clkit::Picture& picture) {
  return device.info().has_images && picture.width <= device.query<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH) &&
         picture.height <= device.query<size_t>(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
}

clkit::Span<const clkit::uchar4> pixels_of(const clkit::Picture& rgba) {
  return {reinterpret_cast<const clkit::uchar4*>(rgba.values.data()), rgba.pixels()};
}

size_t scaled(size_t side, double scale) { return std::clamp(std::round(scale * side), 1.0, 1e9); }

clkit::int2 sides(size_t width, size_t height) { return {static_cast<int>(width), static_cast<int>(height)}; }

/// Scales the picture anew for each move of a slider.
int scale_live(clkit::Sample& sample, clkit::Viewer& viewer, const clkit::Picture& rgba, double scale) {
  const clkit::Queue& queue = sample.queue();
  const clkit::Program program(sample.device(), "buffers.cl");
  const auto in = queue.upload(rgba.values).as<uint32_t>();
  clkit::Buffer<uint32_t> out;
  int cubic = 1;
  viewer.slider(clkit::option("scale", scale, "the factor on each side").between(0.02, 2));
  viewer.slider(clkit::option("cubic", cubic, "0 for linear interpolation, 1 for cubic").between(0, 1));
  return viewer.run(sample, "Drag to move, scroll to zoom.", [&] {
    const size_t width = scaled(rgba.width, scale), height = scaled(rgba.height, scale);
    clkit::require_picture_size(width, height);
    if (out.size() < width * height) out = clkit::Buffer<uint32_t>(sample.device(), width * height);
    queue.run(program.kernel(cubic ? "scale_cubic" : "scale_linear"), clkit::cover(width, height), in,
              sides(rgba.width, rgba.height), out, sides(width, height),
              clkit::float2{1.0f * rgba.width / width, 1.0f * rgba.height / height});
    viewer.inspect({out, width, height});
  });
}

/// Sends the pixels through the colour table, and checks the result.
clkit::Buffer<uint32_t> grade(clkit::Sample& sample, const clkit::Buffer<uint32_t>& pixels,
                              const clkit::CheckedRows& rows) {
  const clkit::Queue& queue = sample.queue();
  const std::vector<clkit::uchar4> entries = make_colour_table();
  const clkit::Image<clkit::uchar4> table(sample.device(), table_side, table_side, table_side);
  queue.write(entries, table);

  clkit::Buffer<uint32_t> graded = sample.output<uint32_t>(pixels.size());
  queue.run(clkit::Program(sample.device(), "grade.cl").kernel("grade"), clkit::cover(pixels.size()), table,
            pixels, graded, pixels.size());

  // Half a level of rounding, and as much for each axis: a sampler may blend bytes into bytes.
  const auto values_of = [&](const clkit::Buffer<uint32_t>& buffer) {
    return rows.of(queue.download(buffer.as<uint8_t>()));
  };
  sample.check("grade", clkit::compare(values_of(graded), grade_on_host(values_of(pixels), entries), {2}));
  return graded;
}

}  // namespace

int main(int argc, char** argv) try {
  clkit::PictureFiles files;
  clkit::Viewer viewer;
  double scale = 1.5;
  bool graded_output = false;
  clkit::Sample sample(argc, argv, "Scales a picture through images and samplers, and grades its colours.",
                       viewer.options(files.options(
                           {clkit::option("scale", scale, "the factor on each side").between(1e-3, 1e3),
                            clkit::option("grade", graded_output, "give the output a look of old film")})));
  const clkit::Queue& queue = sample.queue();
  const clkit::Device& device = sample.device();

  // Every device that has images has them in RGBA.
  const clkit::Picture original = files.read(sample, viewer.sizes({37, 720, 6144}, 320, 1280)),
                       picture = with_channels(original, 4);
  if (viewer.wanted()) return scale_live(sample, viewer, picture, scale);

  const size_t width = scaled(picture.width, scale), height = scaled(picture.height, scale);
  clkit::require_picture_size(width, height);
  const clkit::int2 in_size = sides(picture.width, picture.height), size = sides(width, height);
  const clkit::float2 ratio{1.0f * picture.width / width, 1.0f * picture.height / height};
  const auto in = queue.upload(picture.values).as<uint32_t>(), out = sample.output<uint32_t>(width * height);

  // An image holds the same pixels in a layout of the device's own.
  const bool has_image = fits_an_image(device, picture);
  std::optional<clkit::Image<clkit::uchar4>> image;
  std::optional<clkit::Program> image_program;
  std::optional<clkit::Sampler> nearest, linear;
  if (has_image) {
    queue.write(pixels_of(picture), image.emplace(device, picture.width, picture.height));
    image_program.emplace(device, "images.cl", clkit::Defines{{"ROWS", rows_per_item}});
    nearest.emplace(device, clkit::Filter::nearest, clkit::Edge::clamp);
    linear.emplace(device, clkit::Filter::linear, clkit::Edge::clamp);
  }
  const clkit::Program program(device, "buffers.cl");
  const auto from_image = [&](const clkit::Sampler& sampler) {
    queue.run(image_program->kernel("scale_image"),
              clkit::cover(width, clkit::divide_up(height, rows_per_item)), *image, sampler, out, size,
              ratio);
  };
  const auto from_buffer = [&](const char* kernel) {
    queue.run(program.kernel(kernel), clkit::cover(width, height), in, in_size, out, size, ratio);
  };

  // The result is rounded to a byte, and a position to a float, which a steep edge magnifies.
  const double rounding = 0.51 + 2 * 255 * FLT_EPSILON * std::max(picture.width, picture.height);
  const clkit::CheckedRows rows(sample, {height}, 300'000 / std::max(width, picture.width));
  const auto result = [&] { return queue.download(out.as<uint8_t>()); };
  clkit::HostClock host;
  const auto check = [&](Method method, double tolerance) {
    return [&, method, tolerance] {
      const auto compute = [&] { return scale_on_host(picture, method, width, ratio, rows.numbers); };
      return clkit::compare(rows.of(result()),
                            method == Method::linear ? host.time(compute, rows.share()) : compute(),
                            {tolerance});
    };
  };

  clkit::Ladder ladder(sample);
  const char* const obstacle = "needs images as large as the picture";
  ladder.add("nearest", [&] { from_image(*nearest); })
      .check(check(Method::nearest, 0))
      .skip_if(!has_image, obstacle);
  ladder.add("linear", [&] { from_image(*linear); })
      .check(check(Method::linear, rounding + sampler_error))
      .skip_if(!has_image, obstacle);
  ladder.add("linear-buffer", [&] { from_buffer("scale_linear"); }).check(check(Method::linear, rounding));
  ladder.add("cubic", [&] { from_buffer("scale_cubic"); }).check(check(Method::cubic, rounding));
  ladder.check({out});

  clkit::Buffer<uint32_t> finished = out;
  if (device.info().has_images) {
    const clkit::Buffer<uint32_t> graded = grade(sample, out, rows);
    if (graded_output) finished = graded;
  } else if (graded_output) {
    throw clkit::Unsupported("--grade needs a device with images");
  }
  const clkit::Picture rgba(width, height, 4, queue.download(finished.as<uint8_t>()));
  files.write(sample, with_channels(rgba, original.channels), ladder.last_step());

  const clkit::Work work = clkit::Work().bytes(1.0 * in.bytes() + out.bytes()).items(out.size(), "pixels");
  host.report(sample, work);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
