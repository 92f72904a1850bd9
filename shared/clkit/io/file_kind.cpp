#include <clkit/io/file_kind.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>

namespace clkit {
namespace {

using namespace std::string_view_literals;

struct Kind {
  const char* name;
  /// It starts with one of these, in which a question mark stands for any byte.
  std::string_view signatures[4];
};

constexpr Kind kinds[] = {
    {"a PNG picture", {"\x89PNG"}},
    {"a JPEG picture", {"\xff\xd8\xff"}},
    {"a BMP picture", {"BM????\0\0\0\0"sv}},
    {"a GIF picture", {"GIF8"}},
    {"a TIFF picture", {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}},
    {"a WebP picture", {"RIFF????WEBP"}},
    {"a HEIC picture", {"????ftyphei", "????ftypmif1"}},
    {"an AVIF picture", {"????ftypavi"}},
    {"a JPEG 2000 picture", {"????jP  ", "\xff\x4f\xff\x51"}},
    {"a JPEG XL picture", {"????JXL ", "\xff\x0a"}},
    {"an OpenEXR picture", {"v/1\x01"}},
    {"a Radiance HDR picture", {"#?RADIANCE", "#?RGBE"}},
    {"a Photoshop picture", {"8BPS"}},
    {"a DDS texture", {"DDS "}},
    {"a PBM picture", {"P1\n", "P1 ", "P4\n", "P4 "}},
    {"a PGM or PPM picture", {"P2\n", "P3\n", "P5\n", "P6\n"}},
    {"a PAM or PFM picture", {"P7\n", "PF\n", "Pf\n"}},
    {"a Y4M video", {"YUV4MPEG2"}},
    {"a QuickTime video", {"????ftypqt"}},
    {"an MP4 video", {"????ftyp"}},
    {"a Matroska or WebM video", {"\x1a\x45\xdf\xa3"}},
    {"an AVI video", {"RIFF????AVI "}},
    {"an MPEG video", {"\0\0\1\xba"sv, "\0\0\1\xb3"sv, "G@\x11"}},
    {"a glTF model", {"glTF"}},
    {"an FBX model", {"Kaydara FBX", "; FBX"}},
    {"a Blender scene", {"BLENDER"}},
    {"a USD scene", {"#usda", "PXR-USDC"}},
    {"a STEP model", {"ISO-10303"}},
    {"a VRML model", {"#VRML"}},
    {"a VTK data set", {"# vtk DataFile"}},
    {"an OFF mesh", {"OFF", "COFF", "NOFF"}},
    {"a PLY mesh", {"ply\n", "ply\r"}},
    {"an STL mesh", {"solid"}},
    {"a PDF document", {"%PDF"}},
    {"a NumPy array", {"\x93NUMPY"}},
    {"a ZIP archive, such as 3MF", {"PK\3\4"}},
    {"a gzip archive", {"\x1f\x8b"}},
    {"JSON text, such as glTF", {"{"}},
    {"XML text, such as SVG or COLLADA", {"<"}},
    {"UTF-16 text", {"\xff\xfe", "\xfe\xff"}},
    {"a Git LFS pointer", {"version https://git-lfs"}},
};

bool matches(std::string_view signature, std::string_view head) {
  return !signature.empty() && signature.size() <= head.size() &&
         std::equal(signature.begin(), signature.end(), head.begin(),
                    [](char expected, char found) { return expected == '?' || expected == found; });
}

}  // namespace

std::string ending_of(const std::string& path) {
  const std::string name = lowercase(file_name_of(path));
  return name.substr(std::min(name.rfind('.'), name.size()));
}

void require_ending(const std::string& path, const std::vector<std::string>& endings) {
  const std::string ending = ending_of(path);
  if (!ending.empty() && std::find(endings.begin(), endings.end(), ending) == endings.end())
    throw InputError(concat(path, ": a ", ending, " file cannot be written; use ", join(endings)));
}

namespace detail {

std::string head_of(const InputFile& file) {
  std::string head(std::min<uint64_t>(file.size(), head_size), '\0');
  file.read(0, head.data(), head.size());
  return head;
}

std::string kind_of(std::string_view head) {
  for (const Kind& kind : kinds) {
    for (const std::string_view signature : kind.signatures) {
      if (matches(signature, head)) return kind.name;
    }
  }
  return "";
}

std::string wrong_kind(std::string_view head, const std::string& wanted) {
  const std::string kind = kind_of(head);
  if (head.empty()) return "the file is empty";
  return kind.empty() ? "this is not " + wanted : concat("this is ", kind, ", not ", wanted);
}

std::string in_quotes(std::string_view word) {
  std::string text;
  for (const unsigned char byte : word.substr(0, 40))
    text += format(byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
  return '"' + text + '"';
}

}  // namespace detail
}  // namespace clkit
