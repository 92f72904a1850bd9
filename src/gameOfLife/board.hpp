#pragma once

#include <clkit/sample/pictures.hpp>

/// The cells on the host, packed as life.cl describes.
struct Board {
  static constexpr size_t cells_per_item = 128;

  Board(size_t width, size_t height);
  /// Half of the cells are alive.
  static Board random(size_t width, size_t height, clkit::Random& random);
  /// A cell is alive where its pixel is brighter than mid-grey.
  static Board from_picture(const clkit::Picture& picture);

  bool alive(size_t x, size_t y) const { return words[y * pitch + x / 32] >> x % 32 & 1; }

  size_t width, height, pitch;
  std::vector<uint32_t> words;
};

/// These rows of the next generation, counted cell by cell.
std::vector<uint32_t> next_rows_on_host(const Board& board, const std::vector<size_t>& rows);

/// Draws the generations of one board: living cells bright, and a fading glow where cells have died.
/// A small board is magnified, and of a huge one only the top left corner is shown.
class Painter {
 public:
  explicit Painter(const Board& board);
  clkit::Picture paint(const Board& board);

 private:
  size_t width_, height_, zoom_;
  std::vector<float> glow_;
};
