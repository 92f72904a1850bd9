// transpose, gemv, spmv and convolve_separable. Their data are small whole numbers, so every right
// variant gives exactly the same results.

#include "trial.hpp"

#include <algorithm>

namespace {

using clkit::Buffer;
using clkit::Queue;

// A matrix of each of these sides is checked: one with aligned rows, and one without.
constexpr size_t checked_sides[] = {260, 259};

/// Input for a square matrix, and room for as many results.
struct Data {
  explicit Data(const Queue& on) : queue(on), side(suited(on, 2048, 8192)), out(on.device(), side * side) {
    const std::vector<int8_t> numbers = clkit::Random(1).uniform<int8_t>(out.size(), -4, 4);
    values.assign(numbers.begin(), numbers.end());
    in = queue.upload(values);
  }

  /// Runs, and compares the first `count` results with expected(i).
  template <class Run, class Expected>
  void check(clkit::Comparison& comparison, size_t count, Run run, Expected expected) const {
    poison(queue, out);
    run();
    const std::vector<float> got = queue.download(out.slice(0, count));
    for (size_t i = 0; i < count; ++i) comparison.add(i, got[i], expected(i));
  }

  Queue queue;
  size_t side;
  Buffer<float> out, in;
  std::vector<float> values;
};

/// For an algorithm that makes a matrix from a matrix: run(data, n), and expected(data, n, row, column).
template <class Run, class Expected>
Workload matrix_workload(const Queue& queue, Run run, Expected expected) {
  const auto data = std::make_shared<Data>(queue);
  const auto check = [=] {
    clkit::Comparison comparison;
    for (const size_t n : checked_sides) {
      data->check(
          comparison, n * n, [&] { run(*data, n); },
          [&](size_t i) { return expected(*data, n, i / n, i % n); });
    }
    return comparison;
  };
  return {[=] { run(*data, data->side); }, check, clkit::Work().bytes(2.0 * data->in.bytes())};
}

Workload transposes(const Queue& queue) {
  return matrix_workload(
      queue,
      [](const Data& d, size_t n) {
        clkit::transpose(d.queue, n, n, d.in.slice(0, n * n), d.out.slice(0, n * n));
      },
      [](const Data& d, size_t n, size_t row, size_t column) { return d.values[column * n + row]; });
}

Workload convolutions(const Queue& queue) {
  constexpr int radius = 8, taps = 2 * radius + 1;
  const auto run = [](const Data& d, size_t n) {
    const Buffer<float> filter = d.in.slice(0, taps);
    clkit::convolve_separable(d.queue, n, n, d.in.slice(0, n * n), d.out.slice(0, n * n), filter, filter);
  };
  return matrix_workload(queue, run, [](const Data& d, int n, int row, int column) {
    const auto source = [&](int place, int tap) { return std::clamp(place + radius - tap, 0, n - 1); };
    float sum = 0;
    for (int down = 0; down < taps; ++down) {
      for (int along = 0; along < taps; ++along) {
        sum += d.values[down] * d.values[along] * d.values[source(row, down) * n + source(column, along)];
      }
    }
    return sum;
  });
}

// A run writes a * x, and after it the product with a's transpose.
Workload dense_products(const Queue& queue) {
  const auto d = std::make_shared<Data>(queue);
  const auto run = [=](size_t n) {
    clkit::gemv(queue, n, n, d->in, d->in.slice(0, n), d->out.slice(0, n));
    clkit::gemv(queue, n, n, d->in, d->in.slice(0, n), d->out.slice(n, n), {1, 0, true});
  };
  const auto check = [=] {
    clkit::Comparison comparison;
    for (const size_t n : checked_sides) {
      d->check(
          comparison, 2 * n, [&] { run(n); },
          [&](size_t i) {
            float sum = 0;
            for (size_t j = 0; j < n; ++j) sum += d->values[i < n ? i * n + j : j * n + i - n] * d->values[j];
            return sum;
          });
    }
    return comparison;
  };
  return {[=] { run(d->side); }, check, clkit::Work().bytes(2.0 * d->in.bytes())};
}

// Mostly short rows near the diagonal, with a long one now and then.
Workload sparse_products(const Queue& queue) {
  const auto d = std::make_shared<Data>(queue);
  const size_t rows = d->values.size() / 32;
  clkit::Random random(2);
  std::vector<uint32_t> starts = {0}, columns;
  for (size_t row = 0; row < rows; ++row) {
    const size_t length = random.below(row % 20000 == 0 ? 100000 : row % 100 == 0 ? 300 : 16);
    for (size_t i = 0; i < length; ++i) columns.push_back((row + 50 * i) % rows);
    starts.push_back(columns.size());
  }
  const clkit::CsrMatrix a(queue, rows, rows, queue.upload(starts), queue.upload(columns),
                           d->in.slice(0, columns.size()));
  const auto run = [=] { clkit::spmv(queue, a, d->in.slice(0, rows), d->out.slice(0, rows)); };
  const auto check = [=] {
    clkit::Comparison comparison;
    d->check(comparison, rows, run, [&](size_t row) {
      float sum = 0;
      for (size_t i = starts[row]; i < starts[row + 1]; ++i) sum += d->values[i] * d->values[columns[i]];
      return sum;
    });
    return comparison;
  };
  return {run, check, clkit::Work().flops(2.0 * columns.size())};
}

// clang-format off
const Trial transpose("transpose", "transpose", {
    {"map_gpu.cl", {"TILE=32 | TILE=64", "GROUP=128 | GROUP=256 | GROUP=512"}},
    {"map_cpu.cl", {"TILE=16 | TILE=64 | TILE=256"}}},
    transposes);
const Trial transpose_mali("transpose", "transpose-mali", {
    {"map_gpu.cl", {"GROUP=16 | GROUP=32 | GROUP=64 | GROUP=128"}}},
    transposes);
const Trial convolve_mali("convolve", "convolve-mali", {
    {"convolve_passes.cl", {"GROUP=16 | GROUP=32 | GROUP=64 | GROUP=128"}}},
    convolutions);
const Trial convolve_nvidia("convolve", "convolve-nvidia", {
    {"convolve_nvidia.cl", {"GROUP=64 | GROUP=128", "BATCH=2 | BATCH=4",
                            "GROUPS_PER_UNIT=3 | GROUPS_PER_UNIT=6 | GROUPS_PER_UNIT=8 | GROUPS_PER_UNIT=12"}}},
    convolutions);
const Trial convolve_cpu("convolve", "convolve-cpu", {
    {"convolve_cpu.cl", {"ROWS=4 | ROWS=6 | ROWS=8 | ROWS=12", "PIECE=512 | PIECE=1024 | PIECE=2048"}}},
    convolutions);
const Trial convolve_passes("convolve", "convolve-passes", {
    {"convolve_passes.cl", {"GROUP=32 | GROUP=64 | GROUP=128", "WIDTH=1 | WIDTH=4", "ROWS=1 | ROWS=2 | ROWS=4"}}},
    convolutions);
const Trial gemv("gemv", "gemv", {
    {"gemv_groups.cl", {"GROUP=64 | GROUP=128 | GROUP=256", "LOADS=2 | LOADS=4 | LOADS=8",
                        "COLUMN_ITEMS=16 | COLUMN_ITEMS=32 | COLUMN_ITEMS=64",
                        "GROUPS_PER_UNIT=4 | GROUPS_PER_UNIT=16 | GROUPS_PER_UNIT=64"}},
    {"gemv_cpu.cl", {"ROWS=4 | ROWS=8", "COLUMNS=1024 | COLUMNS=4096", "GROUPS_PER_UNIT=4 | GROUPS_PER_UNIT=8"}}},
    dense_products);
const Trial spmv("spmv", "spmv", {
    {"spmv_groups.cl", {"GROUP=64 | GROUP=128 | GROUP=256", "ENTRIES=4 ROWS=1 | ENTRIES=8 ROWS=2 | ENTRIES=12 ROWS=2"}},
    {"spmv_cpu.cl", {"ENTRIES=4096 | ENTRIES=32768"}}},
    sparse_products);
// clang-format on

}  // namespace
