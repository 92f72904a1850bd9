#include "transform.hpp"

#include <clkit/algo/fft/fft.hpp>

#include <numeric>

namespace {

template <class T>
void compare(bench::Bench& bench, const std::string& name, size_t batch, clkit::Shape sides,
             bool is_real = false) {
  if (!bench.wants(name)) return;
  const Transform<T> p(bench, batch, sides, is_real);
  std::vector<int> all_but_first(sides.size());
  std::iota(all_but_first.begin(), all_but_first.end(), 1);
  const clkit::Axes axes(all_but_first);
  sides.insert(sides.begin(), batch);
  const clkit::RawView in = is_real ? clkit::RawView(clkit::view(p.device_in, sides))
                                    : clkit::view(p.device_in.template as<std::complex<T>>(), sides);
  sides.back() = p.results_in_row;
  const clkit::RawView out = clkit::view(p.device_out, sides);
  const auto run = [&] {
    is_real ? clkit::rfft(bench.queue(), in, axes, out) : clkit::fft(bench.queue(), in, axes, out);
  };
  bench.compare(name, clkit::Work().bytes(1.0 * p.device_in.bytes() + p.device_out.bytes()), p,
                bench::on_queue(bench.queue(), p, run));
}

template <class T>
void compare_drawn(bench::Bench& bench, bench::Draw& draw, bool is_real) {
  const size_t rank = 1 + draw.choice(2) * (1 + draw.choice(2)), has_batch = draw.choice(2);
  clkit::Shape sides = draw.sides(has_batch + rank, bench.elements<std::complex<T>>(draw) / 2);
  if (!has_batch) sides.insert(sides.begin(), 1);
  for (size_t axis = 1; axis <= rank; ++axis) sides[axis] = std::max<size_t>(sides[axis], 2);
  compare<T>(bench, bench::shape_name<T>(is_real ? "rfft" : "fft", sides), sides[0],
             {sides.begin() + 1, sides.end()}, is_real);
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const size_t side = bench.size({64, 2048, 4096}), batch = bench.size({8, 4096, 65536});
  compare<float>(bench, "fft-1024", batch, {1024});
  compare<float>(bench, "fft-2d", 1, {side, side});
  compare<float>(bench, "rfft-2d", 1, {side, side}, true);
  compare<float>(bench, "fft-1000", batch / 4, {1000});
  compare<float>(bench, "fft-prime", batch / 4, {1009});
  compare<float>(bench, "fft-long", bench.size({1, 4, 16}), {bench.size({1 << 15, 1 << 18, 1 << 20})});
  for (const bool is_real : {false, true}) {
    bench.sweep(is_real ? "rfft" : "fft", [&](bench::Draw& draw) {
      (bench.draws_double(draw) ? compare_drawn<double> : compare_drawn<float>)(bench, draw, is_real);
    });
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
