// From a finished 1080p frame on the device to the host, as a Viewer does it, beside a plain read.

#include <clkit/sample/live/frame_reader.hpp>
#include <harness/opencl.hpp>

namespace {

struct Drawn {
  std::vector<uint32_t> expected;
  clkit::Buffer<uint32_t> pixels;
};

const bench::Peer<Drawn> plain_read("a read into a vector", bench::Runs::on_any,
                                    [](auto& drawn, auto& queue) {
                                      const auto got =
                                          std::make_shared<std::vector<uint32_t>>(drawn.expected.size());
                                      return bench::Contender{
                                          [&drawn, queue, got] { queue.read(drawn.pixels, *got); },
                                          {},
                                          [&drawn, got] { return clkit::compare(*got, drawn.expected); }};
                                    });

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  if (!bench.wants("frame-to-host")) return bench.finish();

  const size_t width = bench.size({32, 1920, 1920}), height = width * 9 / 16;
  Drawn drawn{bench.random().uniform<uint32_t>(width * height), {}};
  drawn.pixels = bench.queue().upload(drawn.expected);

  clkit::detail::FrameReader reader(bench.queue());
  std::shared_ptr<const clkit::detail::Frame> frame;
  bench.compare("frame-to-host", clkit::Work().items(1, "frames"), drawn,
                {[&] {
                   frame = reader.read({drawn.pixels, width, height});
                 },
                 {},
                 [&] { return clkit::compare(clkit::Span<uint32_t>(frame->memory), drawn.expected); }});
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
