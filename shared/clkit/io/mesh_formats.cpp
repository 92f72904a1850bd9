#include <clkit/io/mesh_formats.hpp>

#include <clkit/io/polygon.hpp>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>

namespace clkit::detail {
namespace {

constexpr double largest_coordinate = 1e30;
constexpr double far_away = 100;  // in lengths of the model: from here a float loses digits that matter

bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }

}  // namespace

std::string read_mesh_file(const InputFile& file, std::string (*read)(const std::string&)) {
  if (file.size() > INT_MAX) file.fail("a mesh's file must be smaller than 2 GiB");
  return read(file.path());
}

void Polygons::add_vertex(const double3& vertex) {
  for (const double value : {vertex.x, vertex.y, vertex.z}) {
    if (!(std::fabs(value) <= largest_coordinate)) throw InputError(concat(value, " cannot be a coordinate"));
  }
  vertices_.push_back(vertex);
}

void Polygons::add_face(const std::vector<uint32_t>& corners) {
  if (corners.size() < 3 || corners.size() > most_corners)
    throw InputError(concat("a face needs from 3 to ", most_corners, " corners, but has ", corners.size()));
  corners_.insert(corners_.end(), corners.begin(), corners.end());
  face_sizes_.push_back(corners.size());
}

Mesh Polygons::as_mesh() const {
  Mesh mesh;
  for (double double3::*axis : {&double3::x, &double3::y, &double3::z}) {
    if (vertices_.empty()) break;
    const auto [low, high] =
        std::minmax_element(vertices_.begin(), vertices_.end(),
                            [&](const double3& a, const double3& b) { return a.*axis < b.*axis; });
    if (std::fabs((*low).*axis) > far_away * ((*high).*axis - (*low).*axis)) mesh.origin.*axis = (*low).*axis;
  }
  for (const double3& vertex : vertices_) {
    mesh.vertices.push_back({static_cast<float>(vertex.x - mesh.origin.x),
                             static_cast<float>(vertex.y - mesh.origin.y),
                             static_cast<float>(vertex.z - mesh.origin.z)});
  }
  const uint32_t* corners = corners_.data();
  for (const uint32_t size : face_sizes_) {
    add_polygon(mesh, Span(corners, size));
    corners += size;
  }
  return mesh;
}

std::string_view Words::next() {
  while (space() > 0) position_ += space();
  const size_t start = position_;
  while (!at_end_of_line() && space() == 0) ++position_;
  return text_.substr(start, position_ - start);
}

std::string_view Words::next_on_any_line() { return skip_blank_lines() ? next() : ""; }

bool Words::skip_blank_lines() {
  while (position_ < text_.size() && (at_end_of_line() || space() > 0))
    position_ += std::max<size_t>(space(), 1);
  return position_ < text_.size();
}

void Words::skip_line() {
  while (!at_end_of_line()) ++position_;
}

size_t Words::space() const {
  const std::string_view rest = text_.substr(position_, no_break_space.size());
  return rest == no_break_space ? rest.size() : !rest.empty() && (rest[0] == ' ' || rest[0] == '\t');
}

bool Words::at_end_of_line() const { return position_ == text_.size() || ends_line(text_[position_]); }

size_t Words::line() const {
  size_t line = 1;
  for (size_t i = 0; i < position_; ++i) line += ends_line(text_[i]) && text_.substr(i, 2) != "\r\n";
  return line;
}

double parse_number(std::string_view word, const char* format) {
  const std::string text(word);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty()) throw InputError("a number is missing");
  if (*end != '\0' || text.find_first_not_of("+-.0123456789eE") != text.npos)
    throw InputError(in_quotes(word) + " is not a number" +
                     (contains(text, ",") ? concat("; ", format, " has decimal points") : ""));
  if (std::fabs(value) > largest_coordinate) throw InputError(text.substr(0, 40) + " is too large");
  return value;
}

}  // namespace clkit::detail
