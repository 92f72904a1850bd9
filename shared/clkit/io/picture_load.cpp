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
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

namespace clkit {
namespace {

/// `load` is stb's function for 8 bits or for 16.
template <class Value>
Picture decode_with(Value* (*load)(const stbi_uc*, int, int*, int*, int*, int), const stbi_uc* data,
                    int size) {
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<Value, void (*)(void*)> values(load(data, size, &width, &height, &channels, 0),
                                                       stbi_image_free);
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

Picture decode_with_stb(const std::string& bytes, detail::Orientation (*check)(std::string_view)) {
  const detail::Orientation orientation = check(bytes);
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int size = std::min<size_t>(bytes.size(), INT_MAX);
  const bool deep = stbi_is_16_bit_from_memory(data, size);
  if (deep) detail::notice_rounding_to_bytes();
  return detail::upright(deep ? decode_with(stbi_load_16_from_memory, data, size)
                              : decode_with(stbi_load_from_memory, data, size),
                         orientation);
}

Picture decode(std::string bytes) {
  if (starts_with(bytes, "\x89PNG")) return decode_with_stb(bytes, detail::check_png);
  // A webcam's frames leave out the usual tables. Where a file has its own, they replace these.
  if (starts_with(bytes, "\xff\xd8"))
    return decode_with_stb(bytes.insert(2, detail::usual_huffman_tables()), detail::check_jpeg);
  if (starts_with(bytes, "BM")) return detail::decode_bmp(bytes);
  if (starts_with(bytes, "P5") || starts_with(bytes, "P6")) return detail::decode_netpbm(bytes);
  const std::string text_start = trim(plain_text(bytes.substr(0, 64)));
  if (starts_with(text_start, "P2") || starts_with(text_start, "P3"))
    return detail::decode_netpbm(trim(plain_text(bytes)));
  throw InputError(detail::wrong_kind(bytes, "a PNG, JPEG, BMP, PGM or PPM file"));
}

/// Most faults show in the head of a file, and a large one is then refused without being read.
void check_head(const std::string& head, uint64_t file_size) {
  try {
    if (file_size > head.size()) decode(head);
  } catch (const detail::CutShort& cut) {
    if (cut.needed > file_size) throw;
  }
  if (file_size > INT_MAX) throw InputError("a picture's file must be smaller than 2 GiB");
}

}  // namespace

Picture load_picture(const std::string& path) {
  const InputFile file(path);
  const std::string head = detail::head_of(file);
  try {
    check_head(head, file.size());
    return decode(read_file(path));
  } catch (const InputError& cause) {
    file.fail(cause.what());
  }
}

}  // namespace clkit
