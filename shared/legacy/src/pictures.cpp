// Binary PPM and PGM files. Old projects build without stb, so these do not use clkit/io/picture.

#include "support.hpp"

#include <climits>

using namespace clkit::legacy;

namespace {

struct Format {
  const char* magic;
  size_t file_channels, memory_channels;
};

constexpr Format colour{"P6", 3, 4}, grey{"P5", 1, 1};

struct Picture {
  unsigned int width, height;
  std::string pixels;
};

/// Copies pixels, dropping their last bytes or adding zeros.
std::string repack(const char* pixels, size_t count, size_t from_channels, size_t to_channels) {
  std::string result(count * to_channels, '\0');
  for (size_t i = 0; i < count; ++i) {
    memcpy(&result[i * to_channels], pixels + i * from_channels, MIN(from_channels, to_channels));
  }
  return result;
}

/// The header's next number, after blanks and comments. 0 if there is none.
unsigned long long next_number(const char*& text) {
  while (*(text += strspn(text, " \t\r\n")) == '#') text += strcspn(text, "\n");
  char* end = nullptr;
  const unsigned long long number = strtoull(text, &end, 10);
  text = end;
  return number;
}

Picture read_picture(const char* file, const Format& format) {
  if (!file) throw clkit::InputError("the picture's name is null");
  const auto refuse = [&](const std::string& cause) {
    throw clkit::InputError(clkit::concat(file, ": ", cause));
  };
  const std::string bytes = clkit::read_file(file);
  if (!clkit::starts_with(bytes, format.magic))
    refuse(clkit::concat("it does not start with ", format.magic));

  const char* text = bytes.c_str() + 2;
  const unsigned long long width = next_number(text), height = next_number(text),
                           brightest = next_number(text);
  if (width == 0 || height == 0 || width > INT_MAX || height > INT_MAX || brightest == 0)
    refuse("its header is damaged");
  if (brightest > 255) refuse("it has more than 8 bits to a channel");

  size_t start = text + 1 - bytes.c_str();
  const unsigned long long size = width * height * format.file_channels;
  if (bytes.size() == start + size + 1 && clkit::starts_with(text, "\r\n")) ++start;  // a header with CRLF
  if (bytes.size() < start + size) refuse("it is cut short");
  return {static_cast<unsigned int>(width), static_cast<unsigned int>(height),
          repack(&bytes[start], width * height, format.file_channels, format.memory_channels)};
}

void deliver(const Picture& picture, unsigned char** data, unsigned int* width, unsigned int* height) {
  if (*data) {
    memcpy(*data, picture.pixels.data(), picture.pixels.size());
  } else if (!(*data = reinterpret_cast<unsigned char*>(allocated_copy(picture.pixels)))) {
    throw std::bad_alloc();
  }
  *width = picture.width;
  *height = picture.height;
}

shrBOOL save(const char* file, const Format& format, const unsigned char* data, size_t width, size_t height) {
  return attempt(true, [&] {
    if (!file || !data) throw clkit::InputError("the picture or its name is null");
    const char* pixels = reinterpret_cast<const char*>(data);
    clkit::write_file(
        file, clkit::concat(format.magic, "\n", width, "\n", height, "\n255\n",
                            repack(pixels, width * height, format.memory_channels, format.file_channels)));
  });
}

shrBOOL compare(const char* file, const char* reference_file, const Format& format, float epsilon,
                float threshold) {
  Picture got, wanted;
  const auto read_both = [&] {
    got = read_picture(file, format);
    wanted = read_picture(reference_file, format);
  };
  if (!attempt(true, read_both)) return shrFALSE;

  shrLog("> Comparing %s with %s\n", file, reference_file);
  const auto bytes = [](const Picture& picture) {
    return reinterpret_cast<const unsigned char*>(picture.pixels.data());
  };
  const bool same_size = got.width == wanted.width && got.height == wanted.height;
  const bool match =
      same_size && shrCompareubt(bytes(wanted), bytes(got), got.pixels.size(), epsilon, threshold);
  shrLog("    %s\n", match ? "They match" : same_size ? "They differ" : "Their sizes differ");
  return to_bool(match);
}

}  // namespace

shrBOOL shrLoadPPM4ub(const char* file, unsigned char** data, unsigned int* width, unsigned int* height) {
  return attempt(true, [&] { deliver(read_picture(file, colour), data, width, height); });
}

shrBOOL shrLoadPGMub(const char* file, unsigned char** data, unsigned int* width, unsigned int* height) {
  return attempt(true, [&] {
    const Picture picture = read_picture(file, grey);
    if (*data && (*width != picture.width || *height != picture.height)) {
      throw clkit::InputError(clkit::concat(file, ": it is ", picture.width, "x", picture.height, ", not ",
                                            *width, "x", *height));
    }
    deliver(picture, data, width, height);
  });
}

shrBOOL shrSavePPM4ub(const char* file, unsigned char* data, unsigned int width, unsigned int height) {
  return save(file, colour, data, width, height);
}

shrBOOL shrSavePGMub(const char* file, unsigned char* data, unsigned int width, unsigned int height) {
  return save(file, grey, data, width, height);
}

shrBOOL shrComparePPM(const char* file, const char* reference_file, float epsilon, float threshold) {
  return compare(file, reference_file, colour, epsilon, threshold);
}

shrBOOL shrComparePGM(const char* file, const char* reference_file, float epsilon, float threshold) {
  return compare(file, reference_file, grey, epsilon, threshold);
}
