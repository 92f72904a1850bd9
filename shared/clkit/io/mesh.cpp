#include <clkit/io/mesh.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/mesh_parser.hpp>
#include <clkit/io/polygon.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <istream>

namespace clkit {
namespace {

constexpr size_t most_corners = 10000;  // cutting a face takes time that grows with their square
constexpr double largest_coordinate = 1e30;
constexpr double far_away = 100;  // in lengths of the model: from here a float loses digits that matter

/// The parser would skip a bare "v", and so renumber the vertices after it.
std::string with_padded_lines(const std::string& text) {
  std::string padded;
  for (const char letter : text) {
    if (letter == '\n') padded += ' ';
    padded += letter;
  }
  return padded + " \n";
}

/// The parser knows neither a comment after a statement nor a backslash that continues one.
/// Blanking them leaves every other character in its place.
std::string plain_statements(std::string text) {
  bool in_comment = false;
  for (size_t i = 0; i < text.size(); ++i) {
    in_comment = text[i] == '#' || (in_comment && text[i] != '\n');
    if (in_comment) text[i] = ' ';
  }
  for (size_t at = text.find("\\ \n"); at != std::string::npos; at = text.find("\\ \n", at + 1)) {
    const size_t keyword = text.find_first_not_of(" \t", text.rfind('\n', at) + 1);
    if (text[keyword] == 'v' || text[keyword] == 'f') text.replace(at, 3, "   ");  // others may end in a path
  }
  return text;
}

/// Feeds the parser, and collects what it finds. As a stream buffer it knows which line that came from.
class ObjReader : private std::streambuf {
 public:
  explicit ObjReader(const std::string& path)
      : path_(path), text_(with_padded_lines(read_text_file(path))), statements_(plain_statements(text_)) {
    setg(statements_.data(), statements_.data(), statements_.data() + statements_.size());
  }

  Mesh read() {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* reader, double x, double y, double z, double) {
      static_cast<ObjReader*>(reader)->add_vertex({x, y, z});
    };
    callbacks.index_cb = [](void* reader, tinyobj::index_t* corners, int count) {
      static_cast<ObjReader*>(reader)->add_face(Span(corners, count));
    };
    std::istream stream(this);
    tinyobj::LoadObjWithCallback(stream, callbacks, this);
    if (faces_.empty())
      throw InputError(path_ + ": it has no faces; a Wavefront OBJ file lists them as \"f 1 2 3\"");

    Mesh mesh = centred_vertices();
    for (const Face& face : faces_) {
      const Span<const uint32_t> corners(&corners_[face.first], face.count);
      const uint32_t last = *std::max_element(corners.begin(), corners.end());
      if (last >= vertices_.size())
        fail(face.line, concat("the face uses vertex ", last + 1, ", but the file has ", vertices_.size()));
      detail::add_polygon(mesh, corners);
    }
    return mesh;
  }

 private:
  struct Face {
    size_t first, count, line;
  };

  /// Where the line that the parser has just read begins.
  size_t line_start() const { return statements_.rfind('\n', gptr() - eback() - 2) + 1; }

  /// That line's words after its keyword. The parser takes what is not a number for 0, so they need a look.
  std::vector<std::string> operands() const {
    std::vector<std::string> words = split(std::string(eback() + line_start(), gptr()), " \t\n");
    words.erase(words.begin());
    return words;
  }

  [[noreturn]] void fail(size_t line, const std::string& cause) const {
    throw InputError(
        concat(path_, ":", 1 + std::count(text_.begin(), text_.begin() + line, '\n'), ": ", cause));
  }

  void add_vertex(const double3& vertex) {
    const std::vector<std::string> words = operands();
    if (words.size() < 3)
      fail(line_start(), concat("a vertex needs x, y and z, but has ", words.size(), " numbers"));
    for (const std::string& word : Span(words.data(), 3)) {
      char* end = nullptr;
      const double value = std::strtod(word.c_str(), &end);
      if (*end != '\0' || word.find_first_not_of("+-.0123456789eE") != std::string::npos)
        fail(line_start(),
             concat("\"", word, "\" is not a number", contains(word, ",") ? "; OBJ has decimal points" : ""));
      if (std::fabs(value) > largest_coordinate)
        fail(line_start(), concat(word, " is too large for a coordinate"));
    }
    vertices_.push_back(vertex);
  }

  void add_face(Span<tinyobj::index_t> corners) {
    const size_t line = line_start();
    for (const std::string& word : operands()) {
      const std::string number = word.substr(0, word.find('/'));
      if (number.size() > 9 || number.find_first_not_of("0123456789", word[0] == '-') != std::string::npos)
        fail(line, concat("\"", word, "\" is not the number of a vertex"));
    }
    if (corners.size() < 3 || corners.size() > most_corners)
      fail(line, concat("a face needs from 3 to ", most_corners, " corners, but has ", corners.size()));

    faces_.push_back({corners_.size(), corners.size(), line});
    for (const tinyobj::index_t& corner : corners) {
      const int64_t number = corner.vertex_index, known = vertices_.size();
      if (number == 0) fail(line, "the face uses vertex 0, but OBJ counts from 1");
      if (-number > known)
        fail(line, concat("the face uses vertex ", number, ", but only ", known, " come before it"));
      corners_.push_back(number > 0 ? number - 1 : known + number);
    }
  }

  Mesh centred_vertices() const {
    Mesh mesh;
    for (double double3::*axis : {&double3::x, &double3::y, &double3::z}) {
      if (vertices_.empty()) break;
      const auto [low, high] =
          std::minmax_element(vertices_.begin(), vertices_.end(),
                              [&](const double3& a, const double3& b) { return a.*axis < b.*axis; });
      if (std::fabs((*low).*axis) > far_away * ((*high).*axis - (*low).*axis))
        mesh.origin.*axis = (*low).*axis;
    }
    for (const double3& vertex : vertices_) {
      mesh.vertices.push_back({static_cast<float>(vertex.x - mesh.origin.x),
                               static_cast<float>(vertex.y - mesh.origin.y),
                               static_cast<float>(vertex.z - mesh.origin.z)});
    }
    return mesh;
  }

  std::string path_, text_, statements_;
  std::vector<double3> vertices_;
  std::vector<uint32_t> corners_;
  std::vector<Face> faces_;
};

}  // namespace

Mesh load_obj(const std::string& path) { return ObjReader(path).read(); }

}  // namespace clkit
