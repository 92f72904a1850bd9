#include <clkit/io/npy_header.hpp>

#include <clkit/base/text.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>

namespace clkit::detail {
namespace {

constexpr size_t largest_header = 1 << 20;
constexpr size_t most_axes = 64;  // as in NumPy

/// Reads the Python dictionary {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }.
class Parser {
 public:
  Parser(const ByteStream& file, std::string text) : file_(file), text_(std::move(text)) {}

  NpyHeader dictionary() {
    NpyHeader header;
    std::set<std::string> keys;
    expect("{");
    while (!accept("}")) {
      const std::string key = string();
      expect(":");
      if (key == "descr") {
        if (accept("[")) file_.fail("it holds records (a structured dtype); save one field of them");
        header.descr = string();
      } else if (key == "fortran_order") {
        header.fortran_order = accept("True");
        if (!header.fortran_order) expect("False");
      } else if (key == "shape") {
        header.shape = tuple();
      } else {
        fail("descr, fortran_order or shape");
      }
      keys.insert(key);
      if (!accept(",") && !at("}")) fail("a comma");
    }
    if (keys.size() != 3) file_.fail("the header lacks one of descr, fortran_order and shape");
    return header;
  }

 private:
  [[noreturn]] void fail(const std::string& expected) const {
    file_.fail(concat("the header is damaged: expected ", expected, " at its character ", position_ + 1));
  }

  bool at(const std::string& token) {
    while (std::isspace(static_cast<unsigned char>(text_[position_]))) ++position_;
    return text_.compare(position_, token.size(), token) == 0;
  }

  bool accept(const std::string& token) {
    const bool found = at(token);
    if (found) position_ += token.size();
    return found;
  }

  void expect(const std::string& token) {
    if (!accept(token)) fail(token);
  }

  std::string string() {
    if (!accept("'") && !accept("\"")) fail("a string");
    const size_t start = position_, end = text_.find(text_[start - 1], start);
    if (end == std::string::npos) fail("the end of a string");
    position_ = end + 1;
    return text_.substr(start, end - start);
  }

  Shape tuple() {
    Shape shape;
    expect("(");
    while (!accept(")")) {
      size_t length = 0;
      const auto [end, failure] = std::from_chars(&text_[position_], text_.data() + text_.size(), length);
      if (failure != std::errc()) fail(concat("a length from 0 to ", SIZE_MAX));
      position_ = end - text_.data();
      accept("L");  // Python 2's long
      shape.push_back(length);
      if (shape.size() > most_axes) file_.fail(concat("the array has more than ", most_axes, " axes"));
      if (!accept(",") && !at(")")) fail("a comma");
    }
    return shape;
  }

  const ByteStream& file_;
  std::string text_;
  size_t position_ = 0;
};

/// The descr of an IDX type, or null.
const char* idx_descr(char code) {
  constexpr const char* from_8_on[] = {"|u1", "|i1", nullptr, ">i2", ">i4", ">f4", ">f8"};
  return code >= 8 && code <= 14 ? from_8_on[code - 8] : nullptr;
}

}  // namespace

bool starts_as_idx(const std::string& start) {
  return start.size() >= 4 && start[0] == 0 && start[1] == 0 && idx_descr(start[2]) && start[3] != 0;
}

NpyHeader read_idx_header(ByteStream& file) {
  const std::string start = file.read(4);
  NpyHeader header{idx_descr(start[2]), false, Shape(static_cast<uint8_t>(start[3]))};
  if (header.shape.size() > most_axes) file.fail(concat("the array has more than ", most_axes, " axes"));
  for (size_t& length : header.shape) {
    for (const uint8_t byte : file.read(4)) length = length << 8 | byte;
  }
  header.data_offset = file.position();
  return header;
}

NpyHeader read_npy_header(ByteStream& file) {
  if (file.read(npy_magic.size()) != npy_magic)
    file.fail("this is not a .npy file; save the array with numpy.save");
  uint8_t version[2];
  file.read(version, sizeof version);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    file.fail(
        concat("it has .npy format version ", version[0], ".", version[1], "; 1.0, 2.0 and 3.0 are known"));
  }

  const size_t length_size = version[0] == 1 ? 2 : 4;
  uint32_t length = 0;  // little-endian, as every supported host is
  file.read(&length, length_size);
  if (length > largest_header) {
    file.fail(concat("the header claims ", length, " bytes, and the limit is ", largest_header));
  }

  NpyHeader header = Parser(file, file.read(length)).dictionary();
  header.data_offset = file.position();
  return header;
}

std::string npy_header_bytes(const std::string& descr, const Shape& shape) {
  std::string text = concat("{'descr': '", descr, "', 'fortran_order': False, 'shape': (", join(shape),
                            shape.size() == 1 ? "," : "", "), }");
  constexpr size_t prefix_size = npy_magic.size() + 4, alignment = 64;
  text.resize(round_up(prefix_size + text.size() + 1, alignment) - prefix_size - 1, ' ');
  text += '\n';
  return concat(npy_magic, '\1', '\0', static_cast<char>(text.size()), static_cast<char>(text.size() >> 8),
                text);
}

}  // namespace clkit::detail
