#include <clkit/sample/planes.hpp>
#include <clkit/sample/viewer.hpp>

#include <algorithm>

#include "reference.hpp"

int main(int argc, char** argv) try {
  clkit::PictureFiles files;
  clkit::Viewer viewer;
  int quality = 50;
  clkit::Sample sample(
      argc, argv, "Transforms, quantises and restores a picture in 8x8 blocks, as JPEG does.",
      viewer.options(
          files.options({clkit::option("quality", quality, "as for a JPEG file").between(1, 100)})));
  const clkit::Queue& queue = sample.queue();

  const clkit::Picture picture = files.read(sample, viewer.sizes({13, 1920, 8192}));
  const clkit::Planes planes(picture, 8);
  const size_t width = planes.width, height = planes.count * planes.height;
  const std::vector<uint8_t> values = planes.split<uint8_t>(picture);
  const clkit::Buffer<uint8_t> in = queue.upload(values), out(sample.device(), in.size());
  const clkit::Buffer<int16_t> levels(sample.device(), in.size());

  Table steps, inverse_steps;
  const auto set_quality = [&] {
    steps = inverse_steps = quantiser_steps(quality);
    for (float& step : inverse_steps) step = 1 / step;
  };
  set_quality();

  const clkit::Program program(sample.device(), "dct.cl");
  const auto round_trip = [&](const std::string& method, const clkit::Range& range) {
    return
        [&, range, encode = program.kernel("encode_" + method), decode = program.kernel("decode_" + method)] {
          queue.run(encode, range, in, inverse_steps, levels, width, height);
          queue.run(decode, range, levels, steps, out, width, height);
        };
  };
  const auto blocks = round_trip("blocks", clkit::cover(width / 8, height / 8));

  if (viewer.wanted()) {
    viewer.slider(clkit::option("quality", quality, "as for a JPEG file").between(1, 100));
    return viewer.run(sample, "Drag to move, scroll to zoom.", [&] {
      set_quality();
      blocks();
      viewer.compare({in, planes}, {out, planes});
    });
  }

  clkit::Ladder ladder(sample);
  ladder.add("direct", round_trip("direct", clkit::cover(width, height)))
      .too_slow_if(in.size() > sample.suited({5'000, 500'000, 200'000'000}));
  ladder.add("blocks", blocks);

  // A level that is near a tie may round either way. So each half is checked from its own input, against
  // a value that is not rounded: it may be off by a half, and by the float error in a sum of up to 1024.
  const clkit::Tolerance rounding{0.5 + 1e-3};
  const clkit::CheckedRows bands(sample, {height / 8}, 1'000'000 / width);
  clkit::HostClock host;
  ladder.check({levels, out}, [&] {
    const std::vector<int16_t> got = bands.of(queue.download(levels));
    const auto [expected_levels, expected_values] = host.time(
        [&] {
          return std::pair(encode_on_host(bands.of(values), width, steps), decode_on_host(got, width, steps));
        },
        bands.share());
    const clkit::Verdict encoded = clkit::compare(got, expected_levels, rounding);
    return encoded.passed ? clkit::compare(bands.of(queue.download(out)), expected_values, rounding)
                          : encoded;
  });

  const clkit::Picture restored = planes.join(queue.download(out));
  const std::vector<int16_t> all_levels = queue.download(levels);
  sample.print(
      clkit::format("PSNR: %.2f dB, with %.1f%% of the levels at zero", clkit::psnr(restored, picture),
                    100.0 * std::count(all_levels.begin(), all_levels.end(), 0) / all_levels.size()));
  files.write(sample, restored, ladder.last_step());

  const clkit::Work work =
      clkit::Work().bytes(2.0 * in.bytes() + 2.0 * levels.bytes()).items(picture.pixels(), "pixels");
  host.report(sample, work);
  ladder.time(work);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
