#include "matrix.hpp"

#include <clkit/algo/transpose/transpose.hpp>

namespace {

void compare(bench::Bench& bench, const std::string& name, const clkit::Shape& sides) {
  if (!bench.wants(name)) return;
  const Matrix matrix(bench, sides);
  const auto run = [&] {
    clkit::transpose(bench.queue(), matrix.rows, matrix.columns, matrix.device_in, matrix.device_out,
                     matrix.batch);
  };
  bench.compare(name, clkit::Work().bytes(2.0 * matrix.device_in.bytes()), matrix,
                bench::on_queue(bench.queue(), matrix, run));
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const size_t side = bench.size({128, 4096, 16384});
  compare(bench, "transpose", {1, side, side});
  compare(bench, "transpose-odd", {1, side / 2 + 1, side / 2 - 3});
  bench.sweep("transpose", [&](bench::Draw& draw) {
    clkit::Shape sides = draw.sides(2 + draw.choice(2), bench.elements<float>(draw));
    if (sides.size() == 2) sides.insert(sides.begin(), 1);
    compare(bench, bench::shape_name<float>("transpose", sides), sides);
  });
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
