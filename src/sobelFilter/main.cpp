#include <clkit/sample/viewer.hpp>

#include <algorithm>
#include <cmath>

namespace {

constexpr int strip_rows = 4;

clkit::Picture sobel_on_host(const clkit::Picture& picture) {
  clkit::Picture edges = picture;
  const size_t colours = picture.channels < 3 ? 1 : 3;
  for (size_t y = 0; y < picture.height; ++y) {
    for (size_t x = 0; x < picture.width; ++x) {
      for (size_t colour = 0; colour < colours; ++colour) {
        const auto at = [&](int right, int below) { return picture.at(x + right, y + below, colour); };
        const int across = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
        const int down = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
        edges.values[(y * picture.width + x) * picture.channels + colour] =
            std::lrint(std::min(std::sqrt(across * across + down * down), 255.0));
      }
    }
  }
  return edges;
}

}  // namespace

int main(int argc, char** argv) try {
  clkit::PictureFiles files;
  clkit::Viewer viewer;
  clkit::Sample sample(argc, argv, "Finds the edges in a picture with Sobel's operator.",
                       viewer.options(files.options()));
  const clkit::Queue& queue = sample.queue();

  const clkit::Picture picture = files.read(sample, viewer.sizes({61, 1920, 8192}));
  const clkit::PictureBuffer in(queue, picture), out = in.twin();

  // Without denormals, NVIDIA's rsqrt is one instruction.
  const clkit::Program program(sample.device(), "sobel.cl",
                               {{"CHANNELS", picture.channels}, {"ROWS", strip_rows}},
                               "-cl-denorms-are-zero");
  const clkit::Kernel scalar = program.kernel("sobel_scalar"), vector = program.kernel("sobel_vector");
  const auto in_strips = [&] {
    queue.run(vector, in.cover_strips(strip_rows), in.values, out.values, in.layout);
  };

  if (viewer.wanted()) {
    return viewer.run(sample, "Drag to move, scroll to zoom.", [&] {
      in_strips();
      viewer.compare(in, out);
    });
  }

  clkit::Ladder ladder(sample);
  ladder.add("scalar", [&] { queue.run(scalar, in.cover_values(), in.values, out.values, in.layout); });
  ladder.add("vector", in_strips);

  // Below 256, the root of a whole number is at least 1/2048 from a tie. That is far more than the
  // error of either root, so every device rounds it alike.
  clkit::HostClock host;
  const clkit::Picture expected = host.time([&] { return sobel_on_host(picture); });
  ladder.check({out.values}, [&] { return clkit::compare(out.download(queue).values, expected.values); });
  files.write(sample, out.download(queue), ladder.last_step());

  host.report(sample, in.filter_work());
  ladder.time(in.filter_work());
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
