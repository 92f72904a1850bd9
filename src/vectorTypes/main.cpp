#include <clkit/sample.hpp>

#include <algorithm>

namespace {

/// Adds a step that makes `out` from `in`, `width` elements to a work-item.
template <class T, class Parameter>
void add_map_step(clkit::Ladder& ladder, const clkit::Queue& queue, const std::string& name,
                  const clkit::Kernel& kernel, size_t width, const clkit::Buffer<T>& in, Parameter parameter,
                  const clkit::Buffer<T>& out, const std::vector<T>& expected) {
  const size_t items = in.size() / width;
  ladder.add(name, [=] { queue.run(kernel, clkit::cover(items), in, out, parameter, items); })
      .work(clkit::Work().bytes(2.0 * in.bytes()))
      .check([&queue, &expected, out] { return clkit::compare(queue.download(out), expected); });
}

}  // namespace

int main(int argc, char** argv) try {
  // Options. The arrays are padded to whole vectors, which spares the kernels a loop for the rest.
  clkit::Sample sample(argc, argv, "Compares scalar with vector code, half with float, and 64-bit atomics.");
  const clkit::Device& device = sample.device();
  const clkit::Queue& queue = sample.queue();
  const size_t n = clkit::round_up(sample.size({1001, 1 << 23, 1 << 25}), 8);
  clkit::Ladder ladder(sample);

  // Bytes, 1, 4 and 16 at a time
  constexpr uint8_t gain = 40;
  const std::vector<uint8_t> dim = sample.random().uniform<uint8_t>(4 * n);
  std::vector<uint8_t> bright(dim.size());
  const double start = clkit::now();
  for (size_t i = 0; i < dim.size(); ++i) bright[i] = std::min(dim[i] + gain, 255);
  const clkit::Timing host{clkit::now() - start};

  const clkit::Program brighten(device, "bytes.cl");
  const clkit::Buffer<uint8_t> bytes = queue.upload(dim), bytes_out(device, dim.size());
  for (size_t width : {1, 4, 16}) {
    const std::string type = width == 1 ? "uchar" : clkit::concat("uchar", width);
    add_map_step(ladder, queue, type, brighten.kernel("brighten_" + type), width, bytes, gain, bytes_out,
                 bright);
  }

  // The same values as float and as half. Both products are correctly rounded, so the checks are exact.
  constexpr float factor = 0.7f;
  const std::vector<float> floats = sample.random().uniform<float>(n, 1, 1000);
  std::vector<float> scaled_floats(n);
  std::vector<clkit::half> halves(n), scaled_halves(n);
  for (size_t i = 0; i < n; ++i) {
    scaled_floats[i] = factor * floats[i];
    halves[i] = clkit::half(floats[i]);
    scaled_halves[i] = clkit::half(factor * halves[i]);
  }

  const clkit::Program scale(device, "half.cl");
  const clkit::Buffer<float> floats_out(device, n);
  const clkit::Buffer<clkit::half> halves_out(device, n);
  add_map_step(ladder, queue, "float-storage", scale.kernel("scale_float"), 8, queue.upload(floats), factor,
               floats_out, scaled_floats);
  add_map_step(ladder, queue, "half-storage", scale.kernel("scale_half"), 8, queue.upload(halves), factor,
               halves_out, scaled_halves);

  // A sum that needs 64 bits
  const std::vector<uint32_t> addends = sample.random().uniform<uint32_t>(n);
  uint64_t sum = 0;
  for (uint32_t addend : addends) sum += addend;

  const size_t run = device.traits().cpu ? 4096 : 32;
  const clkit::Range range =
      clkit::cover(clkit::divide_up(n / 4, run)).groups(device.traits().cpu ? 1 : device.traits().group_size);
  const clkit::Buffer<uint32_t> words = queue.upload(addends);
  const clkit::Buffer<uint64_t> totals(device, sample.suited({4, 16, 1024}));
  const clkit::Program summing(device, "sum.cl", {{"RUN", run}, {"TOTALS", totals.size()}});
  const auto add_sum_step = [&](const char* name, const char* kernel) -> clkit::Step& {
    const auto sum_words = [&, kernel] {
      queue.fill(totals, 0);
      queue.run(summing.kernel(kernel), range, words, totals, n / 4);
    };
    return ladder.add(name, sum_words).work(clkit::Work().bytes(words.bytes())).check([&] {
      uint64_t total = 0;
      for (uint64_t part : queue.download(totals)) total += part;
      return clkit::Verdict{total == sum,
                            clkit::concat(total, total == sum ? "" : clkit::concat(", not ", sum))};
    });
  };
  add_sum_step("sum-atomic64", "sum_atomic64")
      .skip_if(!device.has_extension("cl_khr_int64_base_atomics"), "needs cl_khr_int64_base_atomics");
  add_sum_step("sum-with-carry", "sum_with_carry");

  ladder.check({bytes_out, floats_out, halves_out});
  sample.report("host, bytes", clkit::Work().items(2.0 * dim.size(), "B"), host);
  ladder.time();
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
