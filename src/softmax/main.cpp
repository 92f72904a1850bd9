#include "reference.hpp"
#include "softmax.hpp"

namespace {

clkit::HostArray<float> scores(clkit::Sample& sample, const std::string& input, size_t columns) {
  if (!input.empty()) return clkit::load_npy<float>(input);
  if (columns == 0) columns = sample.suited({301, 8192, 8192});
  const size_t rows =
      sample.size({13, clkit::divide_up(1 << 23, columns), clkit::divide_up(1 << 27, columns)});
  return {{rows, columns}, sample.random().uniform<float>(clkit::element_count({rows, columns}), -10, 10)};
}

}  // namespace

int main(int argc, char** argv) try {
  std::string input, output;
  size_t wanted_columns = 0;
  clkit::Sample sample(argc, argv,
                       "Turns each row of scores into probabilities. --size is the number of rows.",
                       {clkit::input_file("input", input, "an array, whose last axis is the row"),
                        clkit::output_file("output", output, "where to write the result"),
                        clkit::option("columns", wanted_columns, "the length of a random row")});
  const clkit::Queue& queue = sample.queue();

  const clkit::HostArray<float> x = scores(sample, input, wanted_columns);
  if (x.shape.empty() || x.values.empty())
    throw clkit::InputError("a softmax needs a row of at least one score");
  const size_t columns = x.shape.back(), rows = x.values.size() / columns;
  const clkit::Buffer<float> in = queue.upload(x.values), out = sample.output<float>(in.size());
  sample.print(rows, " rows of ", columns, ".");

  const clkit::Program steps(sample.device(), "steps.cl");
  const clkit::Kernel naive = steps.kernel("softmax_naive"), grouped = steps.kernel("softmax_grouped");
  const size_t group = sample.device().traits().group_size;
  const Softmax in_tiles(sample.device(), columns);

  clkit::Ladder ladder(sample);
  ladder.add("naive", [&] { queue.run(naive, clkit::cover(rows), in, out, rows, columns); });
  ladder.add("grouped",
             [&] { queue.run(grouped, clkit::Range{rows * group}.groups(group), in, out, columns); });
  ladder.add("tiles", [&] { in_tiles(queue, in, out); });

  const std::vector<size_t> checked_rows = sample.spot_checks({rows}, clkit::divide_up(1 << 22, columns));
  ladder.check({out}, [&] {
    const std::vector<float> got = queue.download(out);
    clkit::Comparison comparison;
    for (const size_t row : checked_rows)
      compare_row(comparison, row * columns, &x.values[row * columns], &got[row * columns], columns);
    return comparison;
  });
  if (!output.empty()) clkit::save_npy(output, x.shape, queue.download(out));

  ladder.time(clkit::Work().bytes(2.0 * in.bytes()));
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
