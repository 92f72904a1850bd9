#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/picture_formats.hpp>

#include <algorithm>
#include <climits>
#include <memory>

// stb is compiled into this file alone, so a project may have a copy of its own.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

namespace clkit {
namespace {

/// Feeds stb, and notes whether it asked for more than there is: it would go on with zeros.
struct Source {
  const std::string& bytes;
  size_t position = 0;
  bool exhausted = false;

  static int read(void* self, char* data, int size) {
    Source& source = *static_cast<Source*>(self);
    const size_t count = source.bytes.copy(data, size, source.position);
    source.position += count;
    source.exhausted |= count == 0 && size > 0;
    return count;
  }
  static void skip(void* self, int size) {
    Source& source = *static_cast<Source*>(self);
    source.position += std::min<size_t>(size, source.bytes.size() - source.position);
  }
  static int at_end(void* self) {
    const Source& source = *static_cast<Source*>(self);
    return source.position == source.bytes.size();
  }
};

/// `load` is stb's function for 8 bits or for 16.
template <class Value>
Picture decode_with(Value* (*load)(const stbi_io_callbacks*, void*, int*, int*, int*, int),
                    const std::string& bytes) {
  const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
  Source source{bytes};
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<Value, void (*)(void*)> values(
      load(&callbacks, &source, &width, &height, &channels, 0), stbi_image_free);
  if (source.exhausted) throw InputError("the file is cut short");
  if (!values) {
    const char* reason = stbi_failure_reason();
    throw InputError(
        concat("the file is damaged, or of a kind that stb cannot read: ", reason ? reason : "?"));
  }

  Picture picture(width, height, channels);
  std::transform(values.get(), values.get() + picture.values.size(), picture.values.begin(),
                 [](Value value) { return sizeof(Value) == 1 ? value : detail::to_byte(value, UINT16_MAX); });
  return picture;
}

Picture decode_with_stb(const std::string& bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  int width = 0, height = 0, channels = 0;
  if (stbi_info_from_memory(data, bytes.size(), &width, &height, &channels))
    require_picture_size(width, std::abs(int64_t{height}));  // negative in a BMP that starts at the top
  if (!stbi_is_16_bit_from_memory(data, bytes.size())) return decode_with(stbi_load_from_callbacks, bytes);
  detail::notice_rounding_to_bytes();
  return decode_with(stbi_load_16_from_callbacks, bytes);
}

Picture decode(const std::string& bytes) {
  if (bytes.empty()) throw InputError("the file is empty");
  if (starts_with(bytes, "\x89PNG")) {
    detail::check_png(bytes);
    return decode_with_stb(bytes);
  }
  if (starts_with(bytes, "\xff\xd8")) {
    detail::check_jpeg(bytes);
    return detail::upright(decode_with_stb(bytes), bytes);
  }
  if (starts_with(bytes, "BM")) return decode_with_stb(bytes);
  if (starts_with(bytes, "P5") || starts_with(bytes, "P6")) return detail::decode_netpbm(bytes);
  const std::string text_start = plain_text(bytes.substr(0, 8));
  if (starts_with(text_start, "P2") || starts_with(text_start, "P3"))
    return detail::decode_netpbm(plain_text(bytes));
  throw InputError("this is not a PNG, JPEG, BMP, PGM or PPM file");
}

}  // namespace

Picture load_picture(const std::string& path) {
  const InputFile file(path);
  if (file.size() > INT_MAX) file.fail("a picture's file must be smaller than 2 GiB");
  const std::string bytes = read_file(path);
  try {
    return decode(bytes);
  } catch (const InputError& cause) {
    file.fail(cause.what());
  }
}

}  // namespace clkit
