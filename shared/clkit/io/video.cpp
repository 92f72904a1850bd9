// The format is in yuv4mpeg(5). The depths above 8 bits and XCOLORRANGE are ffmpeg's additions.
#include <clkit/io/video.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/file_kind.hpp>

#include <sys/stat.h>
#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>

namespace clkit {
namespace {

constexpr size_t longest_line = 4096;

struct Colours {
  const char* name;
  size_t planes;
  unsigned shift_x, shift_y;
};

// The three kinds of 420 differ by less than a pixel in where the chroma was measured.
constexpr Colours all_colours[] = {{"420", 3, 1, 1},      {"420jpeg", 3, 1, 1},  {"420mpeg2", 3, 1, 1},
                                   {"420paldv", 3, 1, 1}, {"411", 3, 2, 0},      {"422", 3, 1, 0},
                                   {"444", 3, 0, 0},      {"444alpha", 4, 0, 0}, {"mono", 1, 0, 0}};

/// 0 if the text is no number.
uint32_t whole_number(std::string_view text) {
  uint32_t number = 0;
  const char* const last = text.data() + text.size();
  return std::from_chars(text.data(), last, number).ptr == last ? number : 0;
}

uint8_t nearest_byte(float value) { return std::clamp(value + 0.5f, 0.0f, 255.0f); }

int leave_open(std::FILE* /*file*/) { return 0; }

}  // namespace

Video::Video(const std::string& path)
    : name_(path == "-" ? "the standard input" : path),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"), path == "-" ? leave_open : std::fclose) {
  if (!file_) fail(std::strerror(errno));
  const std::string signature = "YUV4MPEG2 ", start = read_bytes(signature.size());
  if (start != signature) {
    fail(detail::wrong_kind(start + read_bytes(longest_line), "a Y4M video") +
         "; `ffmpeg -i FILM -f yuv4mpegpipe -` makes Y4M of any video");
  }
  read_header();
}

void Video::read_header() {
  std::string colours = "420", range;
  for (const std::string& field : split(read_line(), " ")) {
    if (field[0] == 'W') width_ = whole_number(field.substr(1));
    if (field[0] == 'H') height_ = whole_number(field.substr(1));
    if (field[0] == 'C') colours = field.substr(1);
    if (starts_with(field, "XCOLORRANGE=")) range = field;
  }
  try {
    require_picture_size(width_, height_);
  } catch (const InputError& cause) {
    fail(cause.what());
  }
  choose_colours(colours);
  full_range_ = range.empty() ? planes_ == 1 : range == "XCOLORRANGE=FULL";
}

void Video::choose_colours(const std::string& name) {
  for (const Colours& colours : all_colours) {
    const std::string deep = concat(colours.name, colours.planes == 1 ? "" : "p");  // mono16, but 420p10
    bits_ = name == colours.name ? 8 : starts_with(name, deep) ? whole_number(name.substr(deep.size())) : 0;
    planes_ = colours.planes;
    shift_x_ = colours.shift_x;
    shift_y_ = colours.shift_y;
    if (bits_ >= 8 && bits_ <= 16) return;
  }
  fail(concat("its colour layout, ", detail::in_quotes(name),
              ", is not known; ffmpeg's -pix_fmt yuv420p gives one that is"));
}

std::optional<Picture> Video::next_frame() {
  const std::string signature = "FRAME", start = read_bytes(signature.size());
  if (start.empty()) return std::nullopt;
  if (!starts_with(signature, start))
    fail(concat("frame ", frames_read_, " does not start where the header's size and colours say"));
  read_line();
  const std::string planes = read_bytes(frame_bytes());
  if (planes.size() < frame_bytes()) fail(concat("it is cut short in frame ", frames_read_));
  ++frames_read_;
  return to_picture(planes);
}

size_t Video::estimated_frames() const {
  struct stat status {};
  const bool has_size = fstat(fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode);
  return has_size ? status.st_size / frame_bytes() : 0;
}

/// Fewer at the end. It goes in pieces, so that memory is taken only for bytes that have come.
std::string Video::read_bytes(size_t count) {
  constexpr size_t piece_size = 1 << 22;
  std::string bytes;
  while (bytes.size() < count && !std::feof(file_.get())) {
    const size_t done = bytes.size(), piece = std::min(count - done, piece_size);
    bytes.resize(done + piece);
    bytes.resize(done + std::fread(&bytes[done], 1, piece, file_.get()));
    if (std::ferror(file_.get())) fail(std::strerror(errno));
  }
  return bytes;
}

std::string Video::read_line() {
  std::string line;
  for (std::string letter; (letter = read_bytes(1)) != "\n"; line += letter) {
    if (letter.empty()) fail("it is cut short in a header");
    if (line.size() == longest_line) fail(concat("a header is longer than ", longest_line, " bytes"));
  }
  return line;
}

size_t Video::chroma_width() const { return ((width_ - 1) >> shift_x_) + 1; }

size_t Video::chroma_size() const { return chroma_width() * (((height_ - 1) >> shift_y_) + 1); }

size_t Video::frame_bytes() const {
  return (width_ * height_ + (planes_ - 1) * chroma_size()) * (bits_ > 8 ? 2 : 1);
}

/// Y4M does not name its matrix. This is Rec. 601's, which ffmpeg also assumes.
Picture Video::to_picture(const std::string& planes) const {
  const size_t value_size = bits_ > 8 ? 2 : 1;
  const auto value = [&](size_t index) -> float {
    return detail::number_at(planes, index * value_size, value_size, false);
  };
  const float unit = 1 << (bits_ - 8), largest = (1 << bits_) - 1, black = full_range_ ? 0 : 16 * unit;
  const float luma_scale = 255 / (full_range_ ? largest : 219 * unit);
  const float chroma_scale = 255 / (full_range_ ? largest : 224 * unit);

  Picture picture(width_, height_, planes_ == 1 ? 1 : 3);
  uint8_t* next = picture.values.data();
  for (size_t y = 0; y < height_; ++y) {
    const size_t blue_row = picture.pixels() + (y >> shift_y_) * chroma_width(),
                 red_row = blue_row + chroma_size();
    for (size_t x = 0; x < width_; ++x) {
      const float luma = (value(y * width_ + x) - black) * luma_scale;
      if (planes_ == 1) {
        *next++ = nearest_byte(luma);
        continue;
      }
      const float blue = (value(blue_row + (x >> shift_x_)) - 128 * unit) * chroma_scale;
      const float red = (value(red_row + (x >> shift_x_)) - 128 * unit) * chroma_scale;
      *next++ = nearest_byte(luma + 1.402f * red);
      *next++ = nearest_byte(luma - 0.344136f * blue - 0.714136f * red);
      *next++ = nearest_byte(luma + 1.772f * blue);
    }
  }
  return picture;
}

void Video::fail(const std::string& cause) const { throw InputError(name_ + ": " + cause); }

}  // namespace clkit
