// Expressions, and the calls that work along axes. torch_peer.py has the same cases.

#include "../../src/kMeans/lloyd.hpp"
#include "problem.hpp"

namespace {

using Floats = clkit::Buffer<float>;
using Matrix = clkit::View<float>;
using clkit::Axes;

class Cases {
 public:
  Cases(bench::Bench& bench, size_t size) : bench_(bench), size_(size) {}

  /// `prepare(x, y, out)` returns what is timed. It moves `bytes_each` for each element of x.
  template <class Prepare>
  void compare(const std::string& name, size_t rows, size_t columns, size_t outputs, double bytes_each,
               Prepare prepare) {
    if (!bench_.wants(name)) return;
    if (values_.empty()) {
      values_ = bench_.random().uniform<float>(2 * size_);
      device_values_ = bench_.queue().upload(values_);
    }
    Problem problem{
        name, rows, columns, &values_[0], &values_[size_], bench::output<float>(bench_.queue(), outputs)};
    problem.verify = check_of(problem);
    const auto matrix = [&](size_t first) {
      return clkit::view(device_values_.slice(first, rows * columns), {rows, columns});
    };
    bench_.compare(
        name, clkit::Work().bytes(bytes_each * rows * columns), problem,
        bench::on_queue(bench_.queue(), problem, prepare(matrix(0), matrix(size_), problem.device_out)));
  }

  /// The same, where `run(x, y, out)` is timed whole.
  template <class Run>
  void call(const std::string& name, size_t rows, size_t columns, size_t outputs, double bytes_each,
            Run run) {
    compare(name, rows, columns, outputs, bytes_each,
            [&](const Matrix& x, const Matrix& y, const Floats& out) { return [=] { run(x, y, out); }; });
  }

 private:
  bench::Bench& bench_;
  size_t size_;
  std::vector<float> values_;
  Floats device_values_;
};

}  // namespace

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const clkit::Queue& queue = bench.queue();
  const size_t rows = bench.size({128, 4096, 16384}), columns = bench.size({128, 4096, 8192}),
               n = rows * columns;
  Cases cases(bench, n);

  const auto map = [&](auto& x, auto& y, auto& out) {
    clkit::map(queue, {"2 * x + tanh(y) * y", {{"x", x}, {"y", y}}}, out);
  };
  cases.call("map", rows, columns, n, 12, map);
  cases.call("map-call", 1, 256, 256, 12, map);
  // A number that never comes again, so the call cannot be replayed.
  cases.call(
      "map-call-new", 1, 256, 256, 12, [&, calls = std::make_shared<int64_t>()](auto& x, auto& y, auto& out) {
        clkit::map(queue, {"2 * x + tanh(y) * y + (t < 0)", {{"x", x}, {"y", y}, {"t", ++*calls}}}, out);
      });
  cases.call("reduce-rows", rows, columns, rows, 4,
             [&](auto& x, auto&, auto& out) { clkit::reduce(queue, x, Axes{1}, out); });
  cases.call("reduce-columns", rows, columns, columns, 4,
             [&](auto& x, auto&, auto& out) { clkit::reduce(queue, x, Axes{0}, out); });
  cases.call("reduce-fused", rows, columns, 1, 8, [&](auto& x, auto& y, auto& out) {
    clkit::reduce(queue, {"(x - y) * (x - y)", {{"x", x}, {"y", y}}}, Axes{0, 1}, out);
  });
  cases.call(
      "argmin-short", n / short_row, short_row, n / short_row, 4.25,
      [&](auto& x, auto&, const Floats& out) { clkit::argmin(queue, x, Axes{1}, out.as<uint32_t>()); });
  cases.call("scan-rows", rows, columns, n, 8,
             [&](auto& x, auto&, auto& out) { clkit::inclusive_scan(queue, x, Axes{1}, out); });
  cases.call("scan-columns", rows, columns, n, 8,
             [&](auto& x, auto&, auto& out) { clkit::inclusive_scan(queue, x, Axes{0}, out); });

  const auto front = [&](size_t k, clkit::SortOrder order) {
    return [=](auto& x, auto&, const Floats& out) {
      const size_t half = out.size() / 2;
      clkit::top_k(queue, x, k, out.slice(0, half), out.slice(half, half).as<uint32_t>(), order);
    };
  };
  cases.call("sort-rows", n / 4 / sorted_row, sorted_row, n / 2, 12,
             front(sorted_row, clkit::SortOrder::ascending));
  cases.call("top-k", 1, n, 2 * top_count, 4, front(top_count, clkit::SortOrder::descending));

  const size_t centres = centre_count * coordinates;
  cases.compare("kmeans-step", bench.size({500, 100'000, 1'000'000}), coordinates, centres, 8,
                [&](const Matrix& x, const Matrix& y, const Floats& out) {
                  return [=, lloyd = Lloyd(queue, x, centre_count)] {
                    queue.copy(y.buffer.slice(0, centres), lloyd.centres.buffer);
                    lloyd.assign();
                    lloyd.move_centres();
                    queue.copy(lloyd.centres.buffer, out);
                  };
                });
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
