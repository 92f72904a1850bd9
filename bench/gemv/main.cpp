#include "product.hpp"

#include <clkit/algo/gemv/gemv.hpp>

namespace {

template <class T>
void compare(bench::Bench& bench, const std::string& name, const clkit::Shape& sides, bool transposed) {
  if (!bench.wants(name)) return;
  const Product<T> p(bench, sides[0], sides[1], transposed);
  const auto run = [&] {
    clkit::gemv(bench.queue(), p.device_out.size(), p.x.size(), p.device_a, p.device_x, p.device_out,
                {1, 0, transposed});
  };
  bench.compare(name, clkit::Work().bytes(p.device_a.bytes()), p, bench::on_queue(bench.queue(), p, run));
}

template <class T>
void compare_drawn(bench::Bench& bench, bench::Draw& draw) {
  const clkit::Shape sides = draw.sides(2, bench.elements<T>(draw));
  const bool transposed = draw.choice(2);
  compare<T>(bench, bench::shape_name<T>("gemv", sides, transposed ? " t" : " n"), sides, transposed);
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const size_t side = bench.size({132, 4096, 16384});
  compare<float>(bench, "gemv", {side, side}, false);
  compare<float>(bench, "gemv-columns", {side, side}, true);
  bench.sweep("gemv", [&](bench::Draw& draw) {
    (bench.draws_double(draw) ? compare_drawn<double> : compare_drawn<float>)(bench, draw);
  });
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
