#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>

int main(int argc, char** argv) try {
  clkit::Shape shape;
  clkit::Sample sample(argc, argv, "Transposes a matrix.",
                       {clkit::option("shape", shape, "rows,columns; otherwise --size gives the rows")});
  const clkit::Queue& queue = sample.queue();
  const size_t side = sample.size({67, 2048, 8192});
  if (shape.empty()) shape = {side, sample.quick() ? side / 2 + 12 : side};
  if (shape.size() != 2) throw clkit::InputError("--shape needs two numbers: rows,columns");
  const size_t rows = shape[0], columns = shape[1];
  sample.print("Transposing ", clkit::describe(shape), " floats.");

  const clkit::Buffer<float> out = sample.output<float>(clkit::element_count(shape));
  const std::vector<float> matrix = sample.random().uniform<float>(out.size());
  const clkit::Buffer<float> in = queue.upload(matrix);

  // A group moves one tile, a few rows at a time.
  const size_t group = sample.device().traits().group_size;
  const size_t tile = group < 32 ? group : 32, height = group / tile;
  const clkit::Range range =
      clkit::cover(columns, clkit::divide_up(rows, tile) * height).groups(tile, height);
  const clkit::Program program(sample.device(), "transpose.cl", {{"TILE", tile}});
  const auto step = [&](const char* name) {
    return [&, kernel = program.kernel(name)] { queue.run(kernel, range, in, out, rows, columns); };
  };

  clkit::Ladder ladder(sample);
  ladder.add("copy", step("copy")).check([&] { return clkit::compare(queue.download(out), matrix); });
  ladder.add("naive", step("transpose_naive"));
  ladder.add("tiled", step("transpose_tiled"));
  ladder.add("padded", step("transpose_padded"));
  ladder.add("library", [&] { clkit::transpose(queue, rows, columns, in, out); });

  std::vector<float> expected(matrix.size());
  for (size_t i = 0; i < matrix.size(); ++i) expected[i % columns * rows + i / columns] = matrix[i];
  ladder.check({out}, [&] { return clkit::compare(queue.download(out), expected); });

  ladder.time(clkit::Work().bytes(2.0 * out.bytes()));  // a read and a write
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
