#include <clkit/sample/viewer.hpp>

#include <algorithm>

namespace {

constexpr int strip_rows = 4;
constexpr size_t checked_values = 1 << 23;

/// Turns one pixel in twenty black or white: the kind of noise that a median removes.
void add_specks(clkit::Picture& picture, clkit::Random& random) {
  for (size_t speck = 0; speck < picture.pixels() / 20; ++speck) {
    std::fill_n(&picture.values[random.below(picture.pixels()) * picture.channels], picture.channels,
                speck % 2 * 255);
  }
}

std::vector<uint8_t> median_on_host(const clkit::Picture& picture, const std::vector<size_t>& rows) {
  std::vector<uint8_t> medians;
  for (const size_t y : rows) {
    for (size_t x = 0; x < picture.width; ++x) {
      for (size_t channel = 0; channel < picture.channels; ++channel) {
        uint8_t window[9];
        for (int i = 0; i < 9; ++i) window[i] = picture.at(x + i % 3 - 1, y + i / 3 - 1, channel);
        std::nth_element(window, window + 4, window + 9);
        medians.push_back(window[4]);
      }
    }
  }
  return medians;
}

}  // namespace

int main(int argc, char** argv) try {
  clkit::PictureFiles files;
  clkit::Viewer viewer;
  clkit::Sample sample(argc, argv, "Takes the 3x3 median of each channel of a picture.",
                       viewer.options(files.options()));
  const clkit::Queue& queue = sample.queue();

  clkit::Picture picture = files.read(sample, viewer.sizes({61, 1920, 8192}));
  if (files.input.empty()) add_specks(picture, sample.random());
  const clkit::PictureBuffer in(queue, picture), out = in.twin();

  const clkit::Program program(sample.device(), "median.cl",
                               {{"CHANNELS", picture.channels}, {"ROWS", strip_rows}});
  const clkit::Kernel sort = program.kernel("median_sort"), vector = program.kernel("median_vector");

  if (viewer.wanted()) {
    const clkit::PictureBuffer results[] = {out, in.twin()};
    int passes = 1;
    viewer.slider(clkit::option("passes", passes, "how often the filter is applied").between(1, 20));
    return viewer.run(sample, "Drag to move, scroll to zoom.", [&] {
      for (int pass = 1; pass <= passes; ++pass) {
        const clkit::PictureBuffer& from = pass == 1 ? in : results[1 - pass % 2];
        queue.run(vector, in.cover_strips(strip_rows), from.values, results[pass % 2].values, in.layout);
      }
      viewer.compare(in, results[passes % 2]);
    });
  }

  clkit::Ladder ladder(sample);
  ladder.add("sort", [&] { queue.run(sort, in.cover_values(), in.values, out.values, in.layout); });
  ladder.add("vector",
             [&] { queue.run(vector, in.cover_strips(strip_rows), in.values, out.values, in.layout); });

  // A median is one of the inputs, so the check is exact.
  const clkit::CheckedRows rows(sample, {picture.height}, checked_values / picture.row_size());
  clkit::HostClock host;
  const auto expected = host.time([&] { return median_on_host(picture, rows.numbers); }, rows.share());
  ladder.check({out.values}, [&] { return clkit::compare(rows.of(out.download(queue).values), expected); });
  files.write(sample, out.download(queue), ladder.last_step());

  host.report(sample, in.filter_work());
  ladder.time(in.filter_work());
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
