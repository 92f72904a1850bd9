// STL lists each triangle with its own three corners. Its normals are passed over: their order tells the
// same.
#include <clkit/io/mesh_formats.hpp>

#include <array>
#include <cstring>
#include <unordered_map>

namespace clkit::detail {
namespace {

// The binary form: a comment and a count, and for each triangle a normal, the corners and two spare bytes.
constexpr size_t comment_size = 80, header_size = 84, triangle_size = 50, normal_size = 12;

uint64_t listed_triangles(std::string_view head) { return number_at(head, comment_size, 4, false); }

/// Gives corners in the same place one vertex.
class Welder {
 public:
  using Place = std::array<double, 3>;

  void add_corner(const Place& place) {
    const auto [entry, is_new] = vertex_at_.try_emplace(place, polygons_.vertex_count());
    if (is_new) polygons_.add_vertex({place[0], place[1], place[2]});
    corners_.push_back(entry->second);
  }

  void end_face() {
    polygons_.add_face(corners_);
    corners_.clear();
  }

  Mesh as_mesh(const InputFile& file) const {
    if (!polygons_.has_faces()) file.fail("it has no faces");
    return polygons_.as_mesh();
  }

 private:
  struct Hash {
    size_t operator()(const Place& place) const {
      const std::hash<double> hash;  // which is the same for 0 and -0
      return (hash(place[0]) * 31 + hash(place[1])) * 31 + hash(place[2]);
    }
  };

  Polygons polygons_;
  std::unordered_map<Place, uint32_t, Hash> vertex_at_;
  std::vector<uint32_t> corners_;
};

std::string next_keyword(Words& words) { return lowercase(std::string(words.next_on_any_line())); }

void expect(const std::string& found, const char* keyword) {
  if (found.empty()) throw InputError(concat("the file is cut short: ", in_quotes(keyword), " is missing"));
  if (found != keyword) throw InputError(concat("expected ", in_quotes(keyword), ", not ", in_quotes(found)));
}

/// What follows the word "facet".
void read_facet(Words& words, Welder& welder) {
  const auto number = [&] { return parse_number(words.next(), "STL"); };
  std::string word = next_keyword(words);
  for (int skipped = 0; skipped < 4 && word != "outer"; ++skipped) word = next_keyword(words);  // the normal
  expect(word, "outer");
  expect(next_keyword(words), "loop");
  while ((word = next_keyword(words)) == "vertex") welder.add_corner({number(), number(), number()});
  expect(word, "endloop");
  welder.end_face();
  expect(next_keyword(words), "endfacet");
}

void read_solids(Words& words, Welder& welder) {
  bool is_open = false;
  for (std::string word; !(word = next_keyword(words)).empty();) {
    if (word == "facet") {
      is_open = true;
      read_facet(words, welder);
    } else if (starts_with(word, "solid") || starts_with(word, "end") || word == "color") {
      is_open = !starts_with(word, "end");  // some write "end solid"
      words.skip_line();
    } else if (word != "\x1a") {  // with which DOS programs end a file
      expect(word, "facet");
    }
  }
  if (is_open) expect("", "endsolid");
}

}  // namespace

bool is_binary_stl(const InputFile& file, const std::string& head) {
  if (file.size() == header_size + triangle_size * listed_triangles(head)) return true;
  // Or it is one with a wrong length.
  const std::string text = lowercase(head);
  return head.find('\0') != head.npos && !contains(text, "endloop") &&
         (starts_with(text, "solid") || (ending_of(file.path()) == ".stl" && kind_of(head).empty()));
}

Mesh read_binary_stl(const InputFile& file) {
  if (file.size() < header_size) file.fail("the file is cut short");
  const uint64_t listed = listed_triangles(head_of(file)), room = (file.size() - header_size) / triangle_size;
  if (listed > room)
    file.fail(concat("the file is cut short: it holds ", room, " of its ", listed, " triangles"));
  const uint64_t count = listed > 0 ? listed : room;  // a writer to a pipe cannot go back to fill it in
  if (count < room) notice(concat(file.path(), ": what follows its ", count, " triangles is ignored"));

  const std::string bytes = read_mesh_file(file);
  Welder welder;
  for (size_t triangle = 0; triangle < count; ++triangle) {
    float corners[3][3];
    std::memcpy(corners, &bytes[header_size + triangle * triangle_size + normal_size], sizeof corners);
    try {
      for (const auto& [x, y, z] : corners) welder.add_corner({x, y, z});
    } catch (const InputError& cause) {
      file.fail(concat("triangle ", triangle + 1, ": ", cause.what()));
    }
    welder.end_face();
  }
  return welder.as_mesh(file);
}

Mesh read_text_stl(const InputFile& file) {
  const std::string text = read_mesh_file(file);
  Words words(text);
  Welder welder;
  words.locating(file, [&] { read_solids(words, welder); });
  return welder.as_mesh(file);
}

}  // namespace clkit::detail
