// The parsers of pictures, video and meshes. All but OBJ's need no package.
#pragma once

#include "support.hpp"

#include <clkit/io/mesh_formats.hpp>
#include <clkit/io/picture_formats.hpp>
#include <clkit/io/video.hpp>

#include <cmath>

namespace fuzz {

inline std::string from_hex(const std::string& digits) {
  std::string bytes;
  for (const std::string& word : clkit::split(digits, " ")) {
    for (size_t at = 0; at < word.size(); at += 2) bytes += std::stoi(word.substr(at, 2), nullptr, 16);
  }
  return bytes;
}

inline void require_sound(const clkit::Picture& picture) {
  require(picture.pixels() > 0 && picture.values.size() == picture.pixels() * picture.channels,
          "the values fill the picture");
}

inline void read_netpbm(const std::string& /*folder*/, const std::string& bytes) {
  require_sound(clkit::detail::decode_netpbm("P" + bytes + " "));
}

inline std::vector<std::string> netpbm_seeds() {
  return {"2\n# c\n2 2\n15\n0 1\n2 15\n", "3 1 1 999 1 2 3", "5 2 2 255\nabcd",
          "6\r\n1 1\r\n65535\r\nabcdef"};
}

inline void read_bmp(const std::string& /*folder*/, const std::string& bytes) {
  const auto field = [&](size_t offset) { return clkit::detail::number_at(bytes, offset, 4, false); };
  if (field(30) - 1 < 2 && 1.0 * field(18) * std::fabs(static_cast<int32_t>(field(22))) > 1e5)
    throw clkit::InputError("a few runs may rightly fill a large picture, but that takes long");
  require_sound(clkit::detail::decode_bmp(bytes));
}

inline std::vector<std::string> bmp_seeds() {
  const std::string start = from_hex("424d 00000000 00000000 00000000");
  const auto windows = [&](const char* bits_and_compression, const char* rest) {
    return start + from_hex("28000000 03000000 02000000 0100") + from_hex(bits_and_compression) +
           std::string(12, '\0') + from_hex("02000000 00000000") + from_hex(rest);
  };
  return {windows("0800 01000000", "00000000 ffffff00 0301 0000 0003 00010000 0001"),
          windows("0400 02000000", "00000000 ffffff00 0002 0101 0210 0001"),
          windows("1000 03000000", "00f80000 e0070000 1f000000 1111222233330000 4444555566660000"),
          start + from_hex("0c000000 0300 0100 0100 0100 000000 ffffff a0000000")};
}

/// As far as stb, which decodes the pixels.
template <clkit::detail::Orientation (*check)(std::string_view)>
void check_photo(const std::string& /*folder*/, const std::string& bytes) {
  require_sound(clkit::detail::upright(clkit::Picture(3, 2, 1), check(bytes)));
}

inline std::vector<std::string> png_seeds() {
  return {
      from_hex("89504e470d0a1a0a 0000000d 49484452 00000001 00000001 0800000000 3a7e9b55 "
               "00000000 49454e44 ae426082")};
}

inline std::vector<std::string> jpeg_seeds() {
  const auto jpeg = [](const char* frame, const char* scans) {
    const std::string one_code = "01 000000000000000000000000000000 00";
    return from_hex(clkit::concat(
        "ffd8 ffe1 001e 457869660000 4d4d002a00000008 0001 0112 0003 00000001 00060000 ", "ffc4 0026 00 ",
        one_code, " 10 ", one_code, " ", frame, " 000b 08 0008 0010 01 011100 ", scans, " ffd9"));
  };
  return {
      jpeg("ffc0", "ffdd 0004 0001 ffda 0008 01 0100 003f00 3f ffd0 3f"),
      jpeg("ffc2", "ffda 0008 01 0100 000000 3f ffda 0008 01 0100 013f01 3f ffda 0008 01 0100 013f10 3f")};
}

inline void read_video(const std::string& folder, const std::string& bytes) {
  clkit::Video video(as_file(folder + "input.y4m", bytes));
  while (const std::optional<clkit::Picture> frame = video.next_frame()) {
    require_sound(*frame);
    require(video.estimated_frames() > 0, "a file with a frame has room for it");
  }
}

inline std::vector<std::string> video_seeds() {
  return {"YUV4MPEG2 W3 H1 F25:1 Ip C420mpeg2\nFRAME\nabcdefgFRAME Ip\nabcdefg",
          "YUV4MPEG2 W1 H1 C444p10 XCOLORRANGE=FULL\nFRAME\nabcdef", "YUV4MPEG2 W2 H1 Cmono\nFRAME\nab"};
}

template <clkit::Mesh (*read)(const clkit::InputFile&)>
void read_mesh(const std::string& folder, const std::string& bytes) {
  const clkit::Mesh mesh = read(clkit::InputFile(as_file(folder + "mesh", bytes)));
  require(!mesh.indices.empty() && mesh.indices.size() % 3 == 0, "a mesh has whole triangles");
  for (uint32_t index : mesh.indices) require(index < mesh.vertices.size(), "each corner is a vertex");
  for (const clkit::float3& vertex : mesh.vertices)
    require(std::isfinite(vertex.x + vertex.y + vertex.z), "the vertices are finite");
}

inline std::vector<std::string> obj_seeds() {
  return {"# c\nv 0 0 0\nv 1 0 0\nv 1 1e0 0\nv 0 1 0.5\nvn 0 0 1\nf 1//1 2/1 \\\n 3 -1\n"};
}

inline std::vector<std::string> text_stl_seeds() {
  return {
      "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1e0 0\nendloop\n"
      "endfacet\nendsolid a\n"};
}

inline std::vector<std::string> binary_stl_seeds() {
  return {std::string(80, ' ') + from_hex("02000000") + std::string(30, '?') + std::string(70, '@')};
}

inline std::vector<std::string> ply_seeds() {
  const std::string elements =
      " 1.0\nelement vertex 3\nproperty char x\nproperty short y\nproperty float z\nproperty uchar red\n"
      "element face 1\nproperty list uchar ushort vertex_indices\nend_header\n";
  return {"ply\nformat ascii" + elements + "0 0 0 9\n1 0 0.5 9\n0 1 0 9\n4 0 1 2 1\n",
          "ply\nformat binary_big_endian" + elements + std::string(24, '?') + from_hex("03 0000 0001 0002")};
}

}  // namespace fuzz
