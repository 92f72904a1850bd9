#include "board.hpp"

#include <algorithm>

Board::Board(size_t width, size_t height)
    : width(width),
      height(height),
      pitch(clkit::round_up(width, cells_per_item) / 32),
      words(clkit::element_count({height, pitch})) {}

Board Board::random(size_t width, size_t height, clkit::Random& random) {
  Board board(width, height);
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = 0; x < width; x += 32)
      board.words[y * board.pitch + x / 32] = random.next() >> (64 - std::min<size_t>(32, width - x));
  }
  return board;
}

Board Board::from_picture(const clkit::Picture& picture) {
  const clkit::Picture grey = with_channels(picture, 1);
  Board board(grey.width, grey.height);
  for (size_t y = 0; y < grey.height; ++y) {
    for (size_t x = 0; x < grey.width; ++x)
      board.words[y * board.pitch + x / 32] |= uint32_t{grey.at(x, y, 0) >= 128} << x % 32;
  }
  return board;
}

std::vector<uint32_t> next_rows_on_host(const Board& board, const std::vector<size_t>& rows) {
  const auto around = [](size_t i, size_t count) {
    return std::array{i == 0 ? count - 1 : i - 1, i, i + 1 == count ? 0 : i + 1};
  };
  std::vector<uint32_t> words(rows.size() * board.pitch);
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t x = 0; x < board.width; ++x) {
      const bool alive = board.alive(x, rows[row]);
      int neighbours = alive ? -1 : 0;
      for (const size_t near_y : around(rows[row], board.height)) {
        for (const size_t near_x : around(x, board.width)) neighbours += board.alive(near_x, near_y);
      }
      words[row * board.pitch + x / 32] |= uint32_t{neighbours == 3 || (alive && neighbours == 2)} << x % 32;
    }
  }
  return words;
}

Painter::Painter(const clkit::Queue& queue, const Board& board)
    : queue_(queue),
      kernel_(clkit::Program(queue.device(), "paint.cl").kernel("paint")),
      pitch_(board.pitch),
      width_(std::min<size_t>(board.width, 2048)),
      height_(std::min<size_t>(board.height, 2048)),
      zoom_(std::clamp<size_t>(960 / std::max(width_, height_), 1, 16)),
      last_alive_(queue.device(), width_ * height_),
      pixels_(queue.device(), last_alive_.size() * zoom_ * zoom_) {}

clkit::Pixels Painter::paint(const clkit::Buffer<uint32_t>& cells, size_t frame) const {
  if (frame == 0) queue_.fill(last_alive_, -1e9f);
  queue_.run(kernel_, clkit::cover(width_, height_), cells, pitch_, width_, height_,
             static_cast<float>(frame), last_alive_, zoom_, pixels_);
  return {pixels_, width_ * zoom_, height_ * zoom_};
}
