#pragma once

#include <clkit/sample/viewer.hpp>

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
  Painter(const clkit::Queue& queue, const Board& board);

  /// At frame 0 nothing glows.
  clkit::Pixels paint(const clkit::Buffer<uint32_t>& cells, size_t frame) const;

 private:
  clkit::Queue queue_;
  clkit::Kernel kernel_;
  size_t pitch_, width_, height_, zoom_;
  clkit::Buffer<float> last_alive_;
  clkit::Buffer<uint32_t> pixels_;
};
