// The readers of meshes, and what they share. A reader's InputError names the file and the place in it.
// The others' gives the cause alone.
#pragma once

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/file_kind.hpp>
#include <clkit/io/triangle_mesh.hpp>

namespace clkit::detail {

Mesh read_obj(const InputFile& file);
Mesh read_ply(const InputFile& file);
Mesh read_text_stl(const InputFile& file);
Mesh read_binary_stl(const InputFile& file);
/// That format has no signature, and often starts as the text does.
bool is_binary_stl(const InputFile& file, const std::string& head);

/// The whole file, unless it is past the limit for a mesh.
std::string read_mesh_file(const InputFile& file, std::string (*read)(const std::string&) = read_file);

/// Faces as a file lists them.
class Polygons {
 public:
  /// Cutting a face takes time that grows with the square of its corners.
  static constexpr size_t most_corners = 10000;

  void add_vertex(const double3& vertex);
  size_t vertex_count() const { return vertices_.size(); }
  /// The corners count from 0. Their vertices may come later.
  void add_face(const std::vector<uint32_t>& corners);
  bool has_faces() const { return !face_sizes_.empty(); }

  Mesh as_mesh() const;

 private:
  std::vector<double3> vertices_;
  std::vector<uint32_t> corners_, face_sizes_;
};

/// As text that was copied from a web page has them.
constexpr std::string_view no_break_space = "\xC2\xA0";

/// Steps through a text, whose lines may end in any way.
class Words {
 public:
  explicit Words(std::string_view text) : Words(text, text.substr(0, 3) == "\xEF\xBB\xBF" ? 3 : 0) {}
  Words(std::string_view text, size_t position) : text_(text), position_(position) {}

  /// Empty at the end of the line.
  std::string_view next();
  /// Empty at the end of the text.
  std::string_view next_on_any_line();
  /// Moves to the next word, over any ends of lines. Returns false if there is none.
  bool skip_blank_lines();
  /// Moves to the end of this line.
  void skip_line();

  size_t position() const { return position_; }
  /// Calls `read`, and puts the file and the line at which it failed before the cause.
  template <class Read>
  auto locating(const InputFile& file, Read read) const {
    try {
      return read();
    } catch (const InputError& cause) {
      throw InputError(concat(file.path(), ":", line(), ": ", cause.what()));
    }
  }

 private:
  /// The length of the space that comes next, or 0.
  size_t space() const;
  bool at_end_of_line() const;
  size_t line() const;

  std::string_view text_;
  size_t position_;
};

/// A decimal number that is small enough for a coordinate. `format` is for the message.
double parse_number(std::string_view word, const char* format);

}  // namespace clkit::detail
