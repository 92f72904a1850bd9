#include "bc1.hpp"

#include <clkit/base/files.hpp>
#include <clkit/base/shape.hpp>

#include <algorithm>

namespace {

Colour widen(int code) {
  const int red = code >> 11, green = code >> 5 & 63, blue = code & 31;
  return {red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2};
}

/// Microsoft's DDS_HEADER, with its DDS_PIXELFORMAT. It is little-endian, as the blocks are.
struct DdsHeader {
  static constexpr uint32_t has_caps = 0x1, has_height = 0x2, has_width = 0x4, has_format = 0x1000,
                            has_data_size = 0x80000;
  static constexpr uint32_t is_four_cc = 0x4, is_texture = 0x1000;

  uint32_t size = 124, flags = has_caps | has_height | has_width | has_format | has_data_size;
  uint32_t height = 0, width = 0, data_size = 0;
  uint32_t depth = 0, mipmaps = 0, reserved[11] = {};
  uint32_t format_size = 32, format_flags = is_four_cc;
  char four_cc[4] = {'D', 'X', 'T', '1'};
  uint32_t bits_and_masks[5] = {};
  uint32_t caps = is_texture, unused[4] = {};
};
static_assert(sizeof(DdsHeader) == DdsHeader().size);

}  // namespace

std::array<Colour, 4> palette_of(uint32_t endpoints) {
  const int first = endpoints & 0xffff, second = endpoints >> 16;
  std::array<Colour, 4> palette = {widen(first), widen(second)};
  for (int channel = 0; channel < 3; ++channel) {
    const int a = palette[0][channel], b = palette[1][channel];
    palette[2][channel] = first > second ? (2 * a + b) / 3 : (a + b) / 2;
    palette[3][channel] = first > second ? (a + 2 * b) / 3 : 0;
  }
  return palette;
}

clkit::Picture decompress(const std::vector<Bc1Block>& blocks, size_t width, size_t height) {
  clkit::Picture picture(width, height, 3);
  const size_t across = clkit::divide_up(width, 4);
  for (size_t block = 0; block < blocks.size(); ++block) {
    const std::array<Colour, 4> palette = palette_of(blocks[block].x);
    const size_t left = block % across * 4, top = block / across * 4;
    for (size_t pixel = 0; pixel < 16; ++pixel) {
      const size_t x = left + pixel % 4, y = top + pixel / 4;
      if (x < width && y < height)
        std::copy_n(palette[blocks[block].y >> 2 * pixel & 3].begin(), 3,
                    &picture.values[3 * (y * width + x)]);
    }
  }
  return picture;
}

void save_dds(const std::string& path, const std::vector<Bc1Block>& blocks, size_t width, size_t height) {
  DdsHeader header;
  header.width = width;
  header.height = height;
  header.data_size = blocks.size() * sizeof(Bc1Block);

  clkit::OutputFile file(path);
  file.write("DDS ");
  file.write(&header, sizeof header);
  file.write(blocks.data(), header.data_size);
  file.commit();
}
