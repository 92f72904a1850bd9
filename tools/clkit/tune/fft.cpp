#include "trial.hpp"

#include <complex>

namespace {

using Complex = std::complex<float>;

// Each signal is one spike, whose transform is known at every point.
void check_spikes(const clkit::Queue& queue, size_t n, size_t batch, clkit::Comparison& comparison) {
  const auto place = [&](size_t signal) -> uint64_t { return (signal + n / 3) % n; };
  std::vector<Complex> values(n * batch);
  for (size_t signal = 0; signal < batch; ++signal) values[signal * n + place(signal)] = 1;
  const clkit::Buffer<Complex> data = queue.upload(values);
  clkit::fft(queue, n, data, data);
  queue.read(data, values);
  for (size_t i = 0; i < values.size(); ++i) {
    const Complex expected(std::polar(1.0, -2 * M_PI * (i % n * place(i / n) % n) / n));
    comparison.add(i, std::abs(values[i] - expected), 0, 1e-5);
  }
}

// A run has short transforms, and a square one whose columns are strided.
Workload transforms(const clkit::Queue& queue) {
  const size_t side = suited(queue, 1024, 4096);
  const clkit::Buffer<Complex> in(queue.upload(clkit::Random(1).uniform<float>(2 * side * side)));
  const clkit::Buffer<Complex> out(queue.device(), in.size());
  const auto run = [=] {
    clkit::fft(queue, 1024, in, out);
    clkit::fft(queue, {side, side}, in, out);
  };
  const auto check = [=] {
    clkit::Comparison comparison;
    check_spikes(queue, 1024, 37, comparison);
    check_spikes(queue, 360, 37, comparison);
    check_spikes(queue, 1 << 20, 1, comparison);
    return comparison;
  };
  return {run, check, clkit::Work().items(2.0 * in.size(), "points")};
}

const Trial trial("fft", "fft",
                  {{"fft_local.cl",
                    {"RADIX=8 | RADIX=16", "SMALL_GROUP=64 | SMALL_GROUP=128 | SMALL_GROUP=256",
                     "LONGEST_STRIDED=256 STRIDED_LINES=16 | LONGEST_STRIDED=512 STRIDED_LINES=8 | "
                     "LONGEST_STRIDED=1024 STRIDED_LINES=4"}},
                   {"fft_cpu.cl",
                    {"RADIX=4 | RADIX=8", "WIDTH=4 | WIDTH=8 | WIDTH=16",
                     "LONGEST_STRIDED=256 | LONGEST_STRIDED=2048"}},
                   {"fft_portable.cl", {"RADIX=4 | RADIX=8 | RADIX=16", "GROUP=32 | GROUP=64 | GROUP=128"}}},
                  transforms);

}  // namespace
