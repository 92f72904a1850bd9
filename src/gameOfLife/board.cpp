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

Painter::Painter(const Board& board)
    : width_(std::min<size_t>(board.width, 2048)),
      height_(std::min<size_t>(board.height, 2048)),
      zoom_(std::clamp<size_t>(768 / std::max(width_, height_), 1, 16)),
      glow_(width_ * height_) {}

clkit::Picture Painter::paint(const Board& board) {
  clkit::Picture picture(width_ * zoom_, height_ * zoom_, 3);
  for (size_t cell = 0; cell < glow_.size(); ++cell) {
    const size_t x = cell % width_, y = cell / width_;
    const bool alive = board.alive(x, y);
    const float glow = glow_[cell] = alive ? 1 : 0.94f * glow_[cell];
    const std::array<float, 3> colour =
        alive ? std::array{255.0f, 240.0f, 170.0f}
              : std::array{10 + 190 * glow * glow, 12 + 30 * glow, 32 + 260 * glow * (1.25f - glow)};
    for (size_t dot = 0; dot < zoom_ * zoom_; ++dot)
      std::copy(colour.begin(), colour.end(),
                &picture.values[3 * ((y * zoom_ + dot / zoom_) * picture.width + x * zoom_ + dot % zoom_)]);
  }
  return picture;
}
