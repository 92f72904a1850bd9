#include "reference.hpp"

#include <clkit/algorithms.hpp>

namespace {

constexpr size_t local_points = 1024, longest_direct = 4096;

clkit::HostArray<Complex> random_signals(clkit::Sample& sample, size_t batch) {
  const size_t n = sample.size({64, 1024, 1024});
  if (batch == 0) batch = clkit::divide_up(sample.suited({3 * 64, 1 << 20, 1 << 25}), n);
  clkit::HostArray<Complex> signals{{batch, n}, std::vector<Complex>(clkit::element_count({batch, n}))};
  for (Complex& z : signals.values) z = Complex(sample.random().real(-1, 1), sample.random().real(-1, 1));
  return signals;
}

clkit::HostArray<Complex> load_signals(const std::string& path) {
  clkit::HostArray<Complex> signals = clkit::load_npy<Complex>(path);
  if (signals.shape.empty() || signals.shape.back() == 0) {
    throw clkit::InputError(clkit::concat(path, ": its shape is ", clkit::describe(signals.shape),
                                          ", but a transform needs at least one point along the last axis"));
  }
  return signals;
}

}  // namespace

int main(int argc, char** argv) try {
  std::string input, output;
  size_t wanted_batch = 0;
  bool inverse = false;
  clkit::Sample sample(
      argc, argv, "Fourier transforms along the last axis of an array. --size is their length.",
      {clkit::input_file("input", input, ".npy, .npz or CSV, real or complex; otherwise random data"),
       clkit::output_file("output", output, "where to write the result, as .npy"),
       clkit::option("inverse", inverse, "the inverse transform, divided by the length"),
       clkit::option("batch", wanted_batch, "how many random transforms; 0 suits the device")});
  const clkit::Queue& queue = sample.queue();

  const clkit::HostArray<Complex> signals =
      input.empty() ? random_signals(sample, wanted_batch) : load_signals(input);
  const size_t n = signals.shape.back(), count = signals.values.size(), batch = count / n;
  sample.print(inverse ? "Inverse" : "Forward", " transforms: ", batch, " of ", n, " points.");
  const clkit::Buffer<Complex> in = queue.upload(signals.values), out = sample.output<Complex>(count);
  const clkit::Buffer<Complex> spare(sample.device(), count);

  const clkit::Program program(sample.device(), "steps.cl", {{"LOCAL_POINTS", local_points}});
  const clkit::Kernel direct = program.kernel("direct"), stage = program.kernel("radix2_stage");
  const clkit::Kernel in_local_memory = program.kernel("radix2_local");
  const float sign = inverse ? 1 : -1, scale = inverse ? 1.0 / n : 1;
  const size_t group = sample.device().traits().group_size, stages = std::ceil(std::log2(n));
  const bool halves = n > 1 && (n & (n - 1)) == 0;

  // The stages go to and fro between two buffers, in such a way that the last one writes `out`.
  const auto stage_by_stage = [&] {
    for (size_t i = 0; i < stages; ++i) {
      const bool to_out = (stages - i) % 2 == 1;
      const clkit::Buffer<Complex>& written_before = to_out ? spare : out;
      queue.run(stage, clkit::cover(n / 2, batch).groups(group), i == 0 ? in : written_before,
                to_out ? out : spare, n, size_t{1} << i, sign, i == 0 ? scale : 1);
    }
  };

  const Reference reference(sample, signals, inverse);
  clkit::Ladder ladder(sample);
  ladder
      .add("direct",
           [&] { queue.run(direct, clkit::cover(n, batch).groups(group), in, out, n, sign, scale); })
      .skip_if(n > longest_direct, clkit::concat("takes at most ", longest_direct, " points"))
      .too_slow_if(1.0 * n * count > sample.suited({1000000, 1000000, 1000000000}) * 40.0)
      .check([&] { return reference.compare(queue.download(out), 16 + n); });
  ladder.add("radix2", stage_by_stage).skip_if(!halves, "needs a power of two");
  ladder
      .add("local",
           [&] {
             queue.run(in_local_memory, clkit::Range{group, batch}.groups(group), in, out, n, sign, scale);
           })
      .skip_if(!halves || n > local_points, clkit::concat("needs a power of two up to ", local_points));
  ladder.add("library", [&] {
    clkit::fft(queue, n, in, out, inverse ? clkit::FftDirection::inverse : clkit::FftDirection::forward);
  });

  ladder.check({out}, [&] { return reference.compare(queue.download(out), 16 + 4 * stages); });
  if (!output.empty()) {
    clkit::save_npy(output, signals.shape, queue.download(out));
    sample.print("Wrote ", output, " from the step ", ladder.last_step(), ".");
  }

  ladder.time(clkit::Work().bytes(2.0 * in.bytes()));  // a read and a write
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
