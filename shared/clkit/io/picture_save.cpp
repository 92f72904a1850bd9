#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/picture.hpp>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image_write.h>

namespace clkit {

void save_picture(const std::string& path, const Picture& picture) {
  require_picture_size(picture.width, picture.height);
  if (picture.values.size() != picture.pixels() * picture.channels)
    throw Error(concat("cannot write ", path, ": its values do not fill a ", describe(picture), " picture"));
  if (contains(file_name_of(path), ".") && !ends_with(lowercase(path), ".png"))
    notice(path + " is written as a PNG, whatever its name says");

  std::string png;
  const auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  if (!stbi_write_png_to_func(append, &png, picture.width, picture.height, picture.channels,
                              picture.values.data(), picture.row_size())) {
    throw std::bad_alloc();
  }
  write_file(path, png);
}

}  // namespace clkit
