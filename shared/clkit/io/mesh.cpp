#include <clkit/io/mesh.hpp>

#include <clkit/io/mesh_formats.hpp>

namespace clkit {
namespace {

Mesh read_obj_or_name_kind(const InputFile& file, const std::string& head, const char* wanted) {
  if (head.empty() || !detail::kind_of(head).empty() || head.find('\0') != head.npos)
    file.fail(detail::wrong_kind(head, wanted));
  return detail::read_obj(file);
}

}  // namespace

Mesh load_mesh(const std::string& path) {
  const InputFile file(path);
  const std::string head = detail::head_of(file);
  if (detail::is_binary_stl(file, head)) return detail::read_binary_stl(file);
  const std::string first_word = lowercase(std::string(detail::Words(head).next_on_any_line()));
  const auto is_named = [&](const char* ending, const char* keyword) {  // but has a stray line on top
    return ending_of(path) == ending && contains(head, keyword);
  };
  if (starts_with(first_word, "solid") || is_named(".stl", "endloop")) return detail::read_text_stl(file);
  if (first_word == "ply" || is_named(".ply", "end_header")) return detail::read_ply(file);
  return read_obj_or_name_kind(file, head, "an OBJ, STL or PLY file");
}

Mesh load_obj(const std::string& path) {
  const InputFile file(path);
  return read_obj_or_name_kind(file, detail::head_of(file), "an OBJ file");
}

}  // namespace clkit
