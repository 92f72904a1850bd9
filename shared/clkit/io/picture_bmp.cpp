// Windows and OS/2 bitmaps: a file header, a header of 12 to 124 bytes, masks or a palette, and the rows.
#include <clkit/base/text.hpp>
#include <clkit/io/picture_formats.hpp>

#include <algorithm>
#include <array>

namespace clkit::detail {
namespace {

constexpr size_t file_header_size = 14, os2_header_size = 12, windows_header_size = 40;

enum Compression { none = 0, runs_of_8 = 1, runs_of_4 = 2, masks = 3, masks_with_alpha = 6 };

uint32_t little(std::string_view bytes, uint64_t offset, size_t size) {
  return number_at(bytes, offset, size, false);
}

class Decoder {
 public:
  explicit Decoder(std::string_view file) : file_(file), header_size_(little(file, file_header_size, 4)) {
    if (file.size() < file_header_size + os2_header_size) throw CutShort();
    if (header_size_ < os2_header_size || header_size_ > 124)
      throw InputError(concat("the file is damaged: no BMP header has ", header_size_, " bytes"));
    const std::string_view header = file.substr(file_header_size, header_size_);
    const bool os2 = header_size_ == os2_header_size;
    const int32_t height = os2 ? little(header, 6, 2) : little(header, 8, 4);
    width_ = little(header, 4, os2 ? 2 : 4);
    height_ = std::abs(int64_t{height});
    from_top_ = height < 0;
    bits_ = little(header, os2 ? 10 : 14, 2);
    compression_ = little(header, 16, 4);
    require_picture_size(width_, height_);
    if (!is_readable())
      throw InputError(
          concat("a BMP file of ", bits_, " bits with compression ", compression_, " cannot be read"));

    const size_t tables_end = bits_ <= 8 ? read_palette(little(header, 32, 4), os2 ? 3 : 4) : read_masks();
    start_ = little(file, 10, 4);
    if (start_ <= file_header_size + header_size_) start_ = tables_end;  // some writers leave those out
  }

  Picture decode() {
    const uint64_t row_bits = uint64_t{width_} * bits_, pitch = (row_bits + 31) / 32 * 4;
    const uint64_t end = start_ + (has_runs() ? 2 : pitch * (height_ - 1) + (row_bits + 7) / 8);
    if (end > file_.size()) throw CutShort(end);

    picture_ = Picture(width_, height_, masks_[3] != 0 ? 4 : 3);
    for (size_t y = 0; y < height_; ++y) {
      for (size_t x = 0; x < width_; ++x) put(x, y, has_runs() ? 0 : pixel_at(start_ + y * pitch, x));
    }
    if (has_runs()) decode_runs();
    return std::move(picture_);
  }

 private:
  bool has_runs() const { return compression_ == runs_of_8 || compression_ == runs_of_4; }

  bool is_readable() const {
    const bool direct = bits_ == 16 || bits_ == 24 || bits_ == 32;
    switch (compression_) {
      case none: return direct || bits_ == 1 || bits_ == 2 || bits_ == 4 || bits_ == 8;
      case runs_of_8: return bits_ == 8;
      case runs_of_4: return bits_ == 4;
      case masks:
      case masks_with_alpha: return direct;
      default: return false;
    }
  }

  /// Its colours are laid out as a pixel of 24 bits is. Returns where it ends.
  size_t read_palette(uint32_t count, size_t entry_size) {
    const size_t start = file_header_size + header_size_;
    count = count == 0 ? 1 << bits_ : std::min<uint32_t>(count, palette_.size());
    for (size_t i = 0; i < count; ++i) palette_[i] = little(file_, start + i * entry_size, 3);
    return start + count * entry_size;
  }

  /// They follow the first 40 bytes of the header, whether or not it has more. Returns where both end.
  size_t read_masks() {
    if (bits_ == 16) masks_ = {0x7c00, 0x3e0, 0x1f, 0};
    if (compression_ == none) return file_header_size + header_size_;

    const size_t count = compression_ == masks_with_alpha || header_size_ >= 56 ? 4 : 3;
    for (size_t i = 0; i < (bits_ == 32 ? count : 3); ++i)
      masks_[i] = little(file_, file_header_size + windows_header_size + 4 * i, 4);
    if (bits_ == 32 && masks_ == decltype(masks_){}) masks_ = {0xff0000, 0xff00, 0xff, 0xff000000};
    if (masks_[0] == 0 || masks_[1] == 0 || masks_[2] == 0)
      throw InputError("the file is damaged: a colour has no bits");
    if (__builtin_popcount(masks_[1]) > 8) notice_rounding_to_bytes();
    return file_header_size + std::max(header_size_, windows_header_size + 4 * count);
  }

  /// Pixels smaller than a byte fill it from its top.
  uint32_t pixel_at(uint64_t row, uint64_t x) const {
    const uint32_t bytes = little(file_, row + x * bits_ / 8, (bits_ + 7) / 8);
    return bits_ >= 8 ? bytes : bytes >> (8 - bits_ - x * bits_ % 8) & ((1 << bits_) - 1);
  }

  void put(size_t x, size_t y, uint32_t pixel) {
    const uint32_t colour = bits_ <= 8 ? palette_[pixel] : pixel;
    uint8_t* values = &picture_.values[((from_top_ ? y : height_ - 1 - y) * width_ + x) * picture_.channels];
    for (size_t channel = 0; channel < picture_.channels; ++channel)
      values[channel] = uint64_t{colour & masks_[channel]} * 255 / masks_[channel];
  }

  /// Pairs of a count and a value. A count of 0 makes the value a command, or a number of plain pixels.
  void decode_runs() {
    enum Command { end_of_row, end_of_picture, move };
    for (uint64_t at = start_, x = 0, y = 0; y < height_;) {
      if (at + 2 > file_.size()) throw CutShort();
      const uint32_t count = little(file_, at, 1), value = little(file_, at + 1, 1);
      at += 2;
      if (count > 0) {
        for (size_t i = 0; i < count && x < width_; ++i) put(x++, y, pixel_at(at - 1, i % (8 / bits_)));
      } else if (value == end_of_row) {
        x = 0;
        ++y;
      } else if (value == end_of_picture) {
        return;
      } else if (value == move) {
        x += little(file_, at++, 1);
        y += little(file_, at++, 1);
      } else {
        for (size_t i = 0; i < value && x < width_; ++i) put(x++, y, pixel_at(at, i));
        at += (value * bits_ + 15) / 16 * 2;
      }
      if (at > file_.size()) throw CutShort();
      if (x == width_ && y + 1 == height_) return;
    }
  }

  std::string_view file_;
  size_t header_size_, width_ = 0, height_ = 0;
  uint64_t start_ = 0;
  uint32_t bits_ = 0, compression_ = none;
  bool from_top_ = false;
  std::array<uint32_t, 4> masks_{0xff0000, 0xff00, 0xff, 0};  // red, green, blue and alpha
  std::array<uint32_t, 256> palette_{};
  Picture picture_;
};

}  // namespace

Picture decode_bmp(std::string_view bytes) { return Decoder(bytes).decode(); }

}  // namespace clkit::detail
