#include <clkit/sample.hpp>

#include "imports.hpp"

int main(int argc, char** argv) try {
  clkit::Sample sample(argc, argv,
                       "Hands frames of --size words from a kernel to Vulkan, in memory that they share.");
  const clkit::Queue& queue = sample.queue();
  require_sharing(sample.device());

  const size_t n = sample.size({1031, size_t{1920} * 1080, size_t{3840} * 2160});
  if (n > 1 << 26) throw clkit::InputError("--size: a frame may have at most 2^26 words");
  Renderer renderer(uuid_of(sample.device()), n);
  sample.print("Vulkan: ", renderer.name());

  const ImportedBuffer shared(queue, renderer.export_memory());
  const ImportedSemaphore written(queue, renderer.export_written()), read(queue, renderer.export_read());
  const clkit::Buffer<uint32_t> own(sample.device(), n);
  const clkit::Kernel make_frame = clkit::Program(sample.device(), "pattern.cl").kernel("make_frame");

  // Each step hands over several frames in a row, and Vulkan keeps each in a slot of its own.
  uint32_t frame = 0;
  clkit::Ladder ladder(sample);
  ladder.add("through-host", [&] {
    for (size_t slot = 0; slot < Renderer::slots; ++slot) {
      queue.run(make_frame, clkit::cover(n), own, frame++, n);
      queue.read(own, renderer.staging(slot));
      renderer.take_staged(slot);
    }
    renderer.finish();
  });

  // The host waits for nothing between frames. The two semaphores alone keep the two sides in turn.
  bool was_lent = false;
  ladder.add("shared", [&] {
    for (size_t slot = 0; slot < Renderer::slots; ++slot) {
      if (std::exchange(was_lent, true)) read.wait();
      shared.acquire();
      queue.run(make_frame, clkit::cover(n), shared.words, frame++, n);
      shared.release();
      written.signal();
      renderer.take_shared(slot);
    }
    renderer.finish();
  });

  ladder.check({own}, [&] {
    std::vector<uint32_t> expected(Renderer::slots * n);
    for (size_t i = 0; i < expected.size(); ++i)
      expected[i] = i % n * 2654435761u + (frame - Renderer::slots + i / n);
    return clkit::compare(renderer.fetch(), expected);
  });

  // The kernel writes a frame, and Vulkan reads it and writes its copy.
  ladder.time(clkit::Work().bytes(3.0 * Renderer::slots * own.bytes()).items(Renderer::slots, "frames"));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
