#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>

#include <cmath>

int main(int argc, char** argv) try {
  float a = 2;
  clkit::Sample sample(argc, argv,
                       "Computes a * x + sqrt(y) for a matrix x and a row y. --size is the number of rows.",
                       {clkit::option("a", a, "the factor").between(-1e6, 1e6)});
  const clkit::Queue& queue = sample.queue();
  const size_t rows = sample.size({13, 2048, 16384}), columns = sample.suited({101, 4096, 4096});

  const std::vector<float> host_x = sample.random().uniform<float>(clkit::element_count({rows, columns}));
  const std::vector<float> host_y = sample.random().uniform<float>(columns, 0, 1);
  const clkit::Buffer<float> y = queue.upload(host_y), out = sample.output<float>(host_x.size());
  const clkit::View<float> x = clkit::view(queue.upload(host_x), {rows, columns});

  // The text is OpenCL C. The row is repeated down the matrix, as in NumPy.
  const clkit::Expression formula("a * x + sqrt(y)", {{"a", a}, {"x", x}, {"y", y}});

  const clkit::Kernel kernel = clkit::Program(sample.device(), "formula.cl").kernel("formula");
  clkit::Ladder ladder(sample);
  ladder.add("kernel",
             [&] { queue.run(kernel, clkit::cover(columns, rows), a, x.buffer, y, out, rows, columns); });
  ladder.add("expression", [&] { clkit::map(queue, formula, out); });

  std::vector<double> expected(host_x.size()), row_sums(rows);
  for (size_t i = 0; i < expected.size(); ++i) {
    expected[i] = 1.0 * a * host_x[i] + std::sqrt(1.0 * host_y[i % columns]);
    row_sums[i / columns] += expected[i];
  }
  const double rounding = 4e-7 * (std::fabs(a) + 1);
  ladder.check({out}, [&] { return clkit::compare(queue.download(out), expected, {rounding}); });

  // An algorithm reads the formula as it would an array, so the matrix of its values is never stored.
  const clkit::Buffer<float> sums = sample.output<float>(rows);
  const auto sum_rows = [&] { clkit::reduce(queue, formula, clkit::Axes{1}, sums); };
  sum_rows();
  sample.check("row sums", clkit::compare(queue.download(sums), row_sums, {rounding * columns}));

  ladder.time(clkit::Work().bytes(2.0 * out.bytes()));
  sample.time("row sums", clkit::Work().bytes(out.bytes()), sum_rows);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
