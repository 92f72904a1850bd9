#include "board.hpp"

int main(int argc, char** argv) try {
  clkit::Frames frames;
  clkit::Viewer viewer;
  std::string input;
  size_t generations = 1;
  clkit::Sample sample(
      argc, argv, "Plays Conway's Game of Life on a torus, with a bit for each cell.",
      viewer.options(frames.options(
          {clkit::input_file("input", input,
                             "a picture whose bright pixels live; otherwise random, --size wide"),
           clkit::option("generations", generations, "how many pass between frames").between(1, 1e9)})));
  const clkit::Queue& queue = sample.queue();

  const size_t width = sample.size(frames.wanted() ? clkit::Sizes{157, 192, 192}
                                                   : viewer.sizes({157, 16384, 49152}, 240, 960));
  if (width > 1 << 30) throw clkit::InputError("--size: a board is at most 2^30 cells wide");
  const Board board = input.empty() ? Board::random(width, width - width / 3, sample.random())
                                    : Board::from_picture(clkit::load_picture(input));
  sample.print("Board: ", board.width, "x", board.height);
  clkit::Buffer<uint32_t> cells = queue.upload(board.words), next(sample.device(), cells.size());

  // With more rows for each work-item, fewer are loaded and summed twice.
  const auto generation = [&](size_t rows) {
    return [&, rows,
            kernel = clkit::Program(sample.device(), "life.cl", {{"ROWS", rows}}).kernel("next_generation")] {
      const clkit::Range range = clkit::cover(clkit::divide_up(board.width, Board::cells_per_item),
                                              clkit::divide_up(board.height, rows));
      queue.run(kernel, range, cells, next, board.width, board.height);
    };
  };
  const auto strips = generation(4);
  size_t frame = 0;
  const auto advance = [&] {
    for (size_t i = 0; i < generations; ++i) {
      strips();
      std::swap(cells, next);
    }
    ++frame;
  };

  if (viewer.wanted()) {
    const Painter painter(queue, board);
    const auto draw = [&] { viewer.inspect(painter.paint(cells, frame)); };
    const auto restart = [&] {
      queue.write(board.words, cells);
      frame = 0;
    };
    viewer.slider(clkit::option("generations", generations, "for each frame").between(1, 32));
    return viewer.run(sample, "Drag to move, scroll to zoom.", draw, advance, restart);
  }

  clkit::Ladder ladder(sample);
  ladder.add("rows", generation(1));
  ladder.add("strips", strips);

  const clkit::CheckedRows rows(sample, {board.height}, 20'000'000 / board.width);
  clkit::HostClock host;
  const auto expected = host.time([&] { return next_rows_on_host(board, rows.numbers); }, rows.share());
  ladder.check({next}, [&] { return clkit::compare(rows.of(queue.download(next)), expected); });

  const clkit::Work work =
      clkit::Work().bytes(2.0 * cells.bytes()).items(1.0 * board.width * board.height, "cells");
  host.report(sample, work);
  ladder.time(work);

  if (frames.wanted()) {
    frames.write(sample, [&, painter = Painter(queue, board)] {
      clkit::Picture now = painter.paint(cells, frame).download(queue);
      advance();
      return now;
    });
  }
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
