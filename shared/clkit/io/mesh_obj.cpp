// Wavefront OBJ, through tinyobjloader.
#include <clkit/base/span.hpp>
#include <clkit/io/mesh_formats.hpp>
#include <clkit/io/mesh_parser.hpp>

#include <algorithm>
#include <istream>

namespace clkit::detail {
namespace {

/// The parser would skip a bare "v", and so renumber the vertices after it.
std::string with_padded_lines(const std::string& text) {
  std::string padded;
  for (const char letter : text) {
    if (letter == '\n') padded += ' ';
    padded += letter;
  }
  return padded + " \n";
}

/// The parser knows no comment after a statement, no backslash that continues one, and no no-break space.
/// Blanking them leaves every other character in its place.
std::string plain_statements(std::string text) {
  bool in_comment = false;
  for (size_t i = 0; i < text.size(); ++i) {
    in_comment = text[i] == '#' || (in_comment && text[i] != '\n');
    if (in_comment) text[i] = ' ';
    if (std::string_view(text).substr(i, 2) == no_break_space) text[i] = text[i + 1] = ' ';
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
  explicit ObjReader(const InputFile& file)
      : file_(file),
        text_(with_padded_lines(read_mesh_file(file, read_text_file))),
        statements_(plain_statements(text_)) {
    setg(statements_.data(), statements_.data(), statements_.data() + statements_.size());
  }

  Mesh read() {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* reader, double, double, double, double) {
      static_cast<ObjReader*>(reader)->add_vertex();
    };
    callbacks.index_cb = [](void* reader, tinyobj::index_t* corners, int count) {
      static_cast<ObjReader*>(reader)->add_face(Span(corners, count));
    };
    try {
      std::istream stream(this);
      tinyobj::LoadObjWithCallback(stream, callbacks, this);
    } catch (const InputError& cause) {
      fail(line_start(), cause.what());
    }
    if (!polygons_.has_faces()) file_.fail("it has no faces; a Wavefront OBJ file lists them as \"f 1 2 3\"");
    if (highest_ > polygons_.vertex_count()) {
      fail(line_of_highest_,
           concat("the face uses vertex ", highest_, ", but the file has ", polygons_.vertex_count()));
    }
    return polygons_.as_mesh();
  }

 private:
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
        concat(file_.path(), ":", 1 + std::count(text_.begin(), text_.begin() + line, '\n'), ": ", cause));
  }

  void add_vertex() {
    const std::vector<std::string> words = operands();
    if (words.size() < 3)
      throw InputError(concat("a vertex needs x, y and z, but has ", words.size(), " numbers"));
    const auto number = [&](size_t axis) { return parse_number(words[axis], "OBJ"); };
    polygons_.add_vertex({number(0), number(1), number(2)});
  }

  void add_face(Span<tinyobj::index_t> corners) {
    for (const std::string& word : operands()) {
      const std::string number = word.substr(0, word.find('/'));
      if (number.size() > 9 || number.find_first_not_of("0123456789", word[0] == '-') != std::string::npos)
        throw InputError(in_quotes(word) + " is not the number of a vertex");
    }

    std::vector<uint32_t> face;
    for (const tinyobj::index_t& corner : corners) {
      const int64_t number = corner.vertex_index, known = polygons_.vertex_count();
      if (number == 0) throw InputError("the face uses vertex 0, but OBJ counts from 1");
      if (-number > known)
        throw InputError(concat("the face uses vertex ", number, ", but only ", known, " come before it"));
      face.push_back(number > 0 ? number - 1 : known + number);
      if (face.back() >= highest_) {
        highest_ = face.back() + 1;
        line_of_highest_ = line_start();
      }
    }
    polygons_.add_face(face);
  }

  const InputFile& file_;
  std::string text_, statements_;
  Polygons polygons_;
  size_t highest_ = 0, line_of_highest_ = 0;  // of the vertices that faces use, which may come after them
};

}  // namespace

Mesh read_obj(const InputFile& file) { return ObjReader(file).read(); }

}  // namespace clkit::detail
