// A PLY header lists elements, such as vertex and face, each with a count of rows and their properties.
// The rows follow as lines of text or as packed numbers.
#include <clkit/io/mesh_formats.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clkit::detail {
namespace {

struct Type {
  const char *name, *other_name;
  size_t size;
  double (*load)(const char* bytes);
};

template <class T>
constexpr Type type_of(const char* name, const char* other_name) {
  return {name, other_name, sizeof(T), [](const char* bytes) -> double {
            T value;
            std::memcpy(&value, bytes, sizeof value);
            return value;
          }};
}

constexpr Type types[] = {type_of<int8_t>("char", "int8"),    type_of<uint8_t>("uchar", "uint8"),
                          type_of<int16_t>("short", "int16"), type_of<uint16_t>("ushort", "uint16"),
                          type_of<int32_t>("int", "int32"),   type_of<uint32_t>("uint", "uint32"),
                          type_of<int64_t>("int64", "int64"), type_of<uint64_t>("uint64", "uint64"),
                          type_of<float>("float", "float32"), type_of<double>("double", "float64")};

enum Role { x, y, z, corners, unused };

struct Property {
  const Type *count_type, *type;  // only a list has a count
  Role role;
};

struct Element {
  std::string name;
  uint32_t rows;
  std::vector<Property> properties{};

  bool has(Role role) const {
    return std::any_of(properties.begin(), properties.end(),
                       [&](const Property& p) { return p.role == role; });
  }
};

struct Header {
  std::string format;
  std::vector<Element> elements;
  uint32_t vertex_count = 0;
};

uint32_t as_count(double value) {
  if (!(value >= 0 && value <= UINT32_MAX) || value != std::trunc(value))
    throw InputError(concat(value, " cannot be a count or the number of a vertex"));
  return value;
}

const Type* type_named(std::string_view name) {
  for (const Type& type : types) {
    if (name == type.name || name == type.other_name) return &type;
  }
  throw InputError(in_quotes(name) + " is not a type of PLY");
}

void add_property(Words& words, Element& element) {
  const std::string_view first = words.next();
  const bool is_list = first == "list";
  Property property{is_list ? type_named(words.next()) : nullptr, type_named(is_list ? words.next() : first),
                    unused};
  const std::string name = lowercase(std::string(words.next()));
  if (element.name == "vertex" && !is_list)
    property.role = name == "x" ? x : name == "y" ? y : name == "z" ? z : unused;
  if (element.name == "face" && is_list && starts_with(name, "vertex_ind")) property.role = corners;
  element.properties.push_back(property);
}

/// Leaves the words just after "end_header".
Header read_header(Words& words) {
  Header header;
  for (std::string_view keyword; (keyword = words.next_on_any_line()) != "end_header"; words.skip_line()) {
    if (keyword.empty())
      throw InputError("\"end_header\" is missing from the first " + describe_bytes(head_size));
    if (keyword == "format") {
      header.format = words.next();
    } else if (keyword == "element") {
      header.elements.push_back(
          {lowercase(std::string(words.next())), as_count(parse_number(words.next(), "PLY"))});
      if (header.elements.back().name == "vertex") header.vertex_count = header.elements.back().rows;
    } else if (header.elements.empty()) {
      continue;  // up here, some writers leave notes without the word "comment"
    } else if (keyword == "property") {
      add_property(words, header.elements.back());
    } else if (keyword != "comment" && keyword != "obj_info") {
      throw InputError(in_quotes(keyword) + " cannot start a line of the header");
    }
  }
  if (header.format != "ascii" && header.format != "binary_little_endian" &&
      header.format != "binary_big_endian")
    throw InputError(in_quotes(header.format) + " is not a format of PLY");
  return header;
}

/// Finds what would make reading the rows pointless.
void check_header(const InputFile& file, const Header& header) {
  uint64_t least_size = 0;
  bool has_faces = false;
  for (const Element& element : header.elements) {
    if (element.rows == 0) continue;
    if (element.properties.empty())
      file.fail("the element " + in_quotes(element.name) + " has no properties");
    if (element.name == "tristrips") file.fail("triangle strips cannot be read; save it with faces");
    if (element.name == "vertex" && !(element.has(x) && element.has(y) && element.has(z)))
      file.fail("a vertex needs x, y and z");
    has_faces |= element.has(corners);
    for (const Property& property : element.properties) {
      const Type& first = property.count_type ? *property.count_type : *property.type;
      least_size += uint64_t{element.rows} * (header.format == "ascii" ? 1 : first.size);
    }
  }
  if (!has_faces) file.fail("it has no faces with vertex_indices; a point cloud is not a mesh");
  if (least_size > file.size()) file.fail("the file is cut short: its header lists more than it can hold");
}

/// A line for each row.
struct TextRows {
  Words& words;

  void begin_row() const {
    if (!words.skip_blank_lines()) throw InputError("the file is cut short");
  }
  double number(const Type& /*type*/) const { return parse_number(word(), "PLY"); }
  void skip(const Type& /*type*/) const { word(); }
  void end_row() const {
    if (!words.next().empty()) throw InputError("the line has more values than the header lists");
  }

  std::string_view word() const {
    const std::string_view found = words.next();
    if (found.empty()) throw InputError("the line has fewer values than the header lists");
    return found;
  }
};

struct BinaryRows {
  std::string_view rest;
  bool big_endian;

  void begin_row() const {}
  double number(const Type& type) {
    char bytes[sizeof(double)] = {};
    rest.copy(bytes, type.size);
    skip(type);
    if (big_endian) std::reverse(bytes, bytes + type.size);
    return type.load(bytes);
  }
  void skip(const Type& type) {
    if (rest.size() < type.size) throw InputError("the file is cut short");
    rest.remove_prefix(type.size);
  }
  void end_row() const {}
};

template <class Rows>
void read_row(Rows& rows, const Element& element, uint32_t vertex_count, Polygons& polygons) {
  double place[3] = {};
  rows.begin_row();
  for (const Property& property : element.properties) {
    const uint32_t count = property.count_type ? as_count(rows.number(*property.count_type)) : 1;
    if (property.role == unused) {
      for (uint32_t i = 0; i < count; ++i) rows.skip(*property.type);
    } else if (property.role == corners) {
      std::vector<uint32_t> face;
      while (face.size() < count) {
        face.push_back(as_count(rows.number(*property.type)));
        if (face.back() >= vertex_count)
          throw InputError(concat("the face uses vertex ", face.back(), ", but the file has ", vertex_count,
                                  ", counted from 0"));
      }
      polygons.add_face(face);
    } else {
      place[property.role] = rows.number(*property.type);
    }
  }
  rows.end_row();
  if (element.name == "vertex") polygons.add_vertex({place[x], place[y], place[z]});
}

template <class Rows>
Polygons read_rows(Rows& rows, const Header& header) {
  Polygons polygons;
  for (const Element& element : header.elements) {
    for (uint32_t row = 0; row < element.rows; ++row) {
      try {
        read_row(rows, element, header.vertex_count, polygons);
      } catch (const InputError& cause) {
        throw InputError(concat(element.name, " ", row + 1, " of ", element.rows, ": ", cause.what()));
      }
    }
  }
  return polygons;
}

}  // namespace

Mesh read_ply(const InputFile& file) {
  const std::string head = head_of(file);
  Words words(head);
  const Header header = words.locating(file, [&] { return read_header(words); });
  check_header(file, header);

  constexpr char too_long[] = "there are more rows than the header lists";
  const std::string bytes = read_mesh_file(file);
  if (header.format == "ascii") {
    words = Words(bytes, words.position());
    return words.locating(file, [&] {
      TextRows rows{words};
      const Polygons polygons = read_rows(rows, header);
      if (words.skip_blank_lines()) throw InputError(too_long);
      return polygons.as_mesh();
    });
  }

  words.skip_line();
  const size_t start = words.position() + (bytes.compare(words.position(), 2, "\r\n") == 0 ? 2 : 1);
  BinaryRows rows{std::string_view(bytes).substr(std::min(start, bytes.size())),
                  header.format == "binary_big_endian"};
  try {
    const Polygons polygons = read_rows(rows, header);
    if (rows.rest.find_first_not_of("\r\n\0", 0, 3) != rows.rest.npos) throw InputError(too_long);
    return polygons.as_mesh();
  } catch (const InputError& cause) {
    file.fail(cause.what());
  }
}

}  // namespace clkit::detail
