#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>
#include <clkit/sample/rounded_sum.hpp>

int main(int argc, char** argv) try {
  clkit::Shape shape;
  clkit::Sample sample(argc, argv, "Multiplies a matrix by a vector.",
                       {clkit::option("shape", shape, "rows,columns; otherwise --size gives the rows")});
  const clkit::Queue& queue = sample.queue();
  const size_t side = sample.size({37, 4096, 16384});
  if (shape.empty()) shape = {side, sample.quick() ? 3 * side : side};
  if (shape.size() != 2) throw clkit::InputError("--shape needs two numbers: rows,columns");
  const size_t m = shape[0], n = shape[1];
  sample.print("Multiplying ", clkit::describe(shape), " floats by a vector.");

  const clkit::Buffer<float> a(sample.device(), clkit::element_count(shape)), y = sample.output<float>(m);
  const std::vector<float> matrix = sample.random().uniform<float>(a.size());
  const std::vector<float> vector = sample.random().uniform<float>(n);
  queue.write(matrix, a);
  const clkit::Buffer<float> x = queue.upload(vector);

  const clkit::Program program(sample.device(), "multiply.cl");
  const clkit::Kernel per_item = program.kernel("row_per_item"), per_group = program.kernel("row_per_group");
  const size_t group = sample.device().traits().group_size;

  clkit::Ladder ladder(sample);
  ladder.add("row-per-item", [&] { queue.run(per_item, clkit::cover(m), a, x, y, m, n); });
  ladder.add("row-per-group", [&] {
    queue.run(per_group, clkit::Range{m * group}.groups(group), a, x, y, n, clkit::Local<float>(group));
  });
  ladder.add("library", [&] { clkit::gemv(queue, m, n, a, x, y); });

  // Each step adds in its own order, so the check allows for rounding.
  std::vector<clkit::RoundedSum<float>> sums(m);
  for (size_t i = 0; i < m; ++i) {
    for (size_t j = 0; j < n; ++j) sums[i].add_product(matrix[i * n + j], vector[j]);
  }
  ladder.check({y}, [&] {
    const std::vector<float> got = queue.download(y);
    clkit::Comparison comparison;
    for (size_t i = 0; i < m; ++i) comparison.add(i, got[i], sums[i].value(), sums[i].allowed_error());
    return comparison;
  });

  ladder.time(clkit::Work().bytes(1.0 * a.bytes() + x.bytes() + y.bytes()));  // each is touched once
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
