#include <clkit/io/picture.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/file_kind.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>

namespace clkit {
namespace {

size_t value_count(size_t width, size_t height, size_t channels) {
  require_picture_size(width, height);
  if (channels < 1 || channels > 4) throw InputError(concat("a picture has 1 to 4 channels, not ", channels));
  return width * height * channels;
}

std::vector<std::string> picture_endings() { return {".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm"}; }

bool names_a_picture(const std::string& name) {
  const std::vector<std::string> endings = picture_endings();
  return !starts_with(name, ".") && std::count(endings.begin(), endings.end(), ending_of(name)) > 0;
}

/// Pads each number with zeros, so that the order of the texts is that of the numbers.
std::string with_wide_numbers(const std::string& name) {
  constexpr size_t number_width = 24;
  std::string key, digits;
  for (const char letter : name + '/') {
    if (std::isdigit(static_cast<unsigned char>(letter))) {
      digits += letter;
      continue;
    }
    if (!digits.empty()) key.append(number_width - std::min(number_width, digits.size()), '0');
    key += digits + letter;
    digits.clear();
  }
  return lowercase(key);
}

}  // namespace

Picture::Picture(size_t width, size_t height, size_t channels)
    : width(width), height(height), channels(channels), values(value_count(width, height, channels)) {}

Picture::Picture(size_t width, size_t height, size_t channels, std::vector<uint8_t> values)
    : width(width), height(height), channels(channels), values(std::move(values)) {
  if (this->values.size() != value_count(width, height, channels))
    throw Error(concat(this->values.size(), " values do not make a ", describe(*this), " picture"));
}

void require_picture_size(size_t width, size_t height) {
  if (width == 0 || height == 0 || width > Picture::max_pixels / height) {
    throw InputError(
        concat("a picture has from 1 to ", Picture::max_pixels, " pixels, not ", width, "x", height));
  }
}

void require_picture_name(const std::string& path) { require_ending(path, picture_endings()); }

std::string describe(const Picture& picture) {
  const char* const names[] = {"empty", "grey", "grey and alpha", "RGB", "RGBA"};
  return concat(picture.width, "x", picture.height, " ", names[std::min<size_t>(picture.channels, 4)]);
}

Picture with_channels(const Picture& picture, size_t channels) {
  if (channels == picture.channels) return picture;
  Picture result(picture.width, picture.height, channels);
  const size_t colour_step = picture.channels >= 3 ? 1 : 0;
  for (size_t pixel = 0; pixel < picture.pixels(); ++pixel) {
    const uint8_t* from = &picture.values[pixel * picture.channels];
    uint8_t* to = &result.values[pixel * channels];
    if (channels >= 3) {
      for (size_t colour = 0; colour < 3; ++colour) to[colour] = from[colour * colour_step];
    } else {
      to[0] = (299 * from[0] + 587 * from[colour_step] + 114 * from[2 * colour_step] + 500) / 1000;
    }
    if (channels % 2 == 0) to[channels - 1] = picture.channels % 2 == 0 ? from[picture.channels - 1] : 255;
  }
  return result;
}

double psnr(const Picture& a, const Picture& b) {
  if (describe(a) != describe(b)) throw Error(concat("cannot compare ", describe(a), " with ", describe(b)));
  uint64_t squares = 0;
  for (size_t i = 0; i < a.values.size(); ++i)
    squares += (a.values[i] - b.values[i]) * (a.values[i] - b.values[i]);
  return 10 * std::log10(255.0 * 255 * a.values.size() / squares);
}

std::string frame_path(const std::string& folder, size_t number) {
  return (std::filesystem::path(folder) / format("frame-%04zu.png", number)).string();
}

std::vector<std::string> list_frames(const std::string& folder) {
  std::error_code failure;
  std::vector<std::pair<std::string, std::string>> keyed;
  for (const auto& entry : std::filesystem::directory_iterator(folder, failure)) {
    const std::string name = entry.path().filename().string();
    if (names_a_picture(name)) keyed.emplace_back(with_wide_numbers(name), entry.path().string());
  }
  if (failure) throw InputError(concat(folder, ": ", failure.message()));
  if (keyed.empty()) throw InputError(folder + ": there is no PNG, JPEG, BMP, PGM or PPM file in it");

  std::sort(keyed.begin(), keyed.end());
  std::vector<std::string> paths;
  paths.reserve(keyed.size());
  for (const auto& [key, path] : keyed) paths.push_back(path);
  return paths;
}

}  // namespace clkit
