#include <clkit/io/file_kind.hpp>
#include <clkit/sample/pictures.hpp>

#include <algorithm>

#include "reference.hpp"

namespace {

/// For each three cuts, the factor that turns the square of their prefix sums into a score.
std::vector<float> cut_gains() {
  std::vector<float> gains(16 * 16 * 16);
  for (int cuts = 1; cuts < 16 * 16 * 16; ++cuts) {
    double spread = 0;
    for (const int a : {cuts >> 8, cuts >> 4 & 15, cuts & 15}) {
      for (const int b : {cuts >> 8, cuts >> 4 & 15, cuts & 15}) spread += std::min(a, b) - a * b / 16.0;
    }
    gains[cuts] = 1 / spread;
  }
  return gains;
}

}  // namespace

int main(int argc, char** argv) try {
  clkit::PictureFiles files;
  std::string dds;
  clkit::Sample sample(
      argc, argv, "Compresses a picture to BC1 (DXT1), the texture format of 4 bits a pixel.",
      {clkit::input_file("input", files.input,
                         "a PNG, JPEG, BMP, PGM or PPM; otherwise a test scene, --size wide"),
       clkit::output_file("output", dds, "where to write the texture, as a .dds file"),
       clkit::output_file("preview", files.output,
                          "where to write it decompressed, as a PNG or another picture")});
  clkit::require_ending(dds, {".dds"});
  const clkit::Queue& queue = sample.queue();

  const clkit::Picture original = files.read(sample, {19, 960, 6144}), picture = with_channels(original, 3);
  if (original.channels % 2 == 0) clkit::notice("the texture is opaque: the picture's alpha is dropped");
  const clkit::PictureBuffer in(queue, with_channels(picture, 4));
  const clkit::Shape grid = {clkit::divide_up(picture.height, 4), clkit::divide_up(picture.width, 4)};
  const clkit::Buffer<Bc1Block> blocks(sample.device(), clkit::element_count(grid));
  const clkit::Buffer<float> gains = queue.upload(cut_gains());

  const auto compress = [&](const char* method) {
    return [&, method, kernel = std::optional<clkit::Kernel>()]() mutable {
      if (!kernel)
        kernel = clkit::Program(sample.device(), "compress.cl", {{"METHOD", method}}).kernel("compress");
      queue.run(*kernel, in.cover_strips(4), in.values, in.layout, gains, blocks);
    };
  };

  const clkit::CheckedRows checked(sample, grid, 20'000);
  clkit::HostClock host;
  const double range_error = error_on_host(picture, checked.numbers, Fit::range);
  const double cluster_error =
      host.time([&] { return error_on_host(picture, checked.numbers, Fit::cluster); }, checked.share());
  const auto as_good_as = [&](double error) {
    return [&, error] { return judge(picture, checked.numbers, queue.download(blocks), error); };
  };

  // A search has 816 candidates, each of nine operations at the least.
  const clkit::Work traffic = clkit::Work().bytes(72.0 * blocks.size()).items(picture.pixels(), "pixels");
  const clkit::Work search = clkit::Work(traffic).flops(816.0 * 9 * blocks.size());
  clkit::Ladder ladder(sample);
  ladder.add("range", compress("RANGE")).check(as_good_as(range_error)).work(traffic);
  ladder.add("cluster-direct", compress("CLUSTER_DIRECT"))
      .too_slow_if(blocks.size() > sample.suited({20, 50'000, 5'000'000}));
  ladder.add("cluster", compress("CLUSTER"));
  ladder.check({blocks}, as_good_as(cluster_error));

  const std::vector<Bc1Block> texture = queue.download(blocks);
  const clkit::Picture restored = decompress(texture, picture.width, picture.height);
  sample.print(clkit::format("PSNR: %.2f dB", clkit::psnr(restored, picture)));
  if (!dds.empty()) {
    save_dds(dds, texture, picture.width, picture.height);
    sample.print("Wrote ", dds, " from the step ", ladder.last_step(), ".");
  }
  files.write(sample, restored, ladder.last_step());

  host.report(sample, search);
  ladder.time(search);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
