#include <clkit/io/matrix_market.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/byte_stream.hpp>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <string_view>

namespace clkit {
namespace {

constexpr uint64_t most_entries = UINT32_MAX, longest_side = INT32_MAX;
// Each row takes memory, even an empty one, so a few wrong digits must not cost gigabytes.
constexpr uint64_t most_empty_rows = 100000000;

struct Entry {
  uint32_t row, column;
  double value;
};

SparseMatrix compress(size_t rows, size_t columns, std::vector<Entry> entries) {
  std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return a.row != b.row ? a.row < b.row : a.column < b.column;
  });
  SparseMatrix matrix{rows, columns, std::vector<uint32_t>(rows + 1), {}, {}};
  for (const Entry& entry : entries) {
    uint32_t& row_length = matrix.row_starts[entry.row + 1];
    if (row_length > 0 && matrix.column_indices.back() == entry.column) {
      matrix.values.back() += entry.value;
    } else {
      ++row_length;
      matrix.column_indices.push_back(entry.column);
      matrix.values.push_back(entry.value);
    }
  }
  std::partial_sum(matrix.row_starts.begin(), matrix.row_starts.end(), matrix.row_starts.begin());
  return matrix;
}

class Reader {
 public:
  explicit Reader(const std::string& path) : path_(path) {
    text_ = detail::read_text(detail::ByteSource::file(path), SIZE_MAX, "a .mtx or .mtx.gz file");
    const std::string no_break_space = "\xC2\xA0";  // as text copied from a web page has
    for (size_t at = 0; (at = text_.find(no_break_space, at)) != text_.npos;) text_.replace(at, 2, "  ");
  }

  SparseMatrix read() {
    read_banner();
    read_sizes();
    for (uint64_t done = 0; done < promised_; ++done) {
      if (!next_data_line()) fail_file(concat("it ends after ", done, " of its ", promised_, " entries"));
      dense_ ? read_array_entry() : read_coordinate_entry();
    }
    if (next_data_line())
      fail(concat("there are more entries than the ", promised_, " that the sizes promise"));
    if (mirror_ != 0) add_other_triangle();
    if (uint64_t{entries_.size()} > most_entries)
      fail_file(concat("it has more than ", most_entries, " entries"));
    return compress(rows_, columns_, std::move(entries_));
  }

 private:
  [[noreturn]] void fail_file(const std::string& cause) const {
    throw InputError(concat(path_, ": ", cause));
  }
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(concat(path_, ":", line_, ": ", cause));
  }

  static std::string quoted(std::string_view word) { return concat("\"", word.substr(0, 40), "\""); }

  /// Splits the next line that is not blank into words_.
  bool next_line() {
    constexpr const char* blanks = " \t\f\v";
    for (words_.clear(); words_.empty() && position_ < text_.size(); ++line_) {
      const size_t end = std::min(text_.find('\n', position_), text_.size());
      const std::string_view line(&text_[position_], end - position_);
      position_ = end + 1;
      for (size_t start = line.find_first_not_of(blanks); start != line.npos;) {
        const size_t stop = line.find_first_of(blanks, start);
        words_.push_back(line.substr(start, stop - start));
        start = line.find_first_not_of(blanks, stop);
      }
    }
    return !words_.empty();
  }

  bool next_data_line() {
    while (next_line()) {
      words_.erase(std::find_if(words_.begin(), words_.end(), [](auto word) { return word[0] == '%'; }),
                   words_.end());
      if (!words_.empty()) return true;
    }
    return false;
  }

  void require_words(size_t count, const char* which) const {
    if (words_.size() != count)
      fail(concat("expected ", which, ", but the line has ", words_.size(),
                  words_.size() == 1 ? " word" : " words"));
  }

  std::string keyword(size_t index, const std::vector<std::string>& choices) const {
    std::string word = lowercase(std::string(words_[index]));
    if (word == "complex") fail("the matrix is complex, and only real ones can be read");
    if (std::find(choices.begin(), choices.end(), word) == choices.end()) {
      fail(concat("the header has ", quoted(words_[index]), " in place of ", join(choices, " or ")));
    }
    return word;
  }

  uint64_t whole_number(size_t index, const char* what, uint64_t least, uint64_t most) const {
    const std::string_view word = words_[index];
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(word.begin() + (word[0] == '+'), word.end(), number);
    if (error != std::errc() || end != word.end() || number < least || number > most) {
      fail(concat(what, " is ", quoted(word), ", but must be a whole number from ", least, " to ", most));
    }
    return number;
  }

  double value(size_t index) const {
    static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
    std::string word(words_[index]);
    std::replace_if(
        word.begin(), word.end(), [](char c) { return c == 'd' || c == 'D'; }, 'e');  // Fortran's 1D+02
    char* end = nullptr;
    const double number = strtod_l(word.c_str(), &end, c_locale);
    if (*end != '\0' || word.find_first_of("xX") != word.npos || !std::isfinite(number)) {
      fail(concat("the value ", quoted(words_[index]), " is not a finite number such as -1.5e3"));
    }
    return number;
  }

  void read_banner() {
    const std::string example = "\"%%MatrixMarket matrix coordinate real general\"";
    const std::string first = next_line() ? lowercase(std::string(words_[0])) : "";
    // Some collections start it with one percent sign, as printf leaves it.
    if (first != "%%matrixmarket" && first != "%matrixmarket") {
      fail_file("this is not a Matrix Market file, which starts with a line such as " + example);
    }
    words_.resize(std::min<size_t>(words_.size(), 5));  // what follows them is a remark
    require_words(5, ("a header such as " + example).c_str());
    keyword(1, {"matrix"});
    dense_ = keyword(2, {"coordinate", "array"}) == "array";
    pattern_ = keyword(3, {"real", "double", "integer", "unsigned-integer", "pattern"}) == "pattern";
    const std::string symmetry = keyword(4, {"general", "symmetric", "skew-symmetric", "hermitian"});
    mirror_ = symmetry == "general" ? 0 : symmetry == "skew-symmetric" ? -1 : 1;
    if (dense_ && pattern_) fail("an array must have values, and so cannot be a pattern");
  }

  void read_sizes() {
    if (!next_data_line()) fail_file("it ends before the line with the matrix's sizes");
    require_words(dense_ ? 2 : 3,
                  dense_ ? "the numbers of rows and columns" : "the numbers of rows, columns and entries");
    rows_ = whole_number(0, "the number of rows", 0, longest_side);
    columns_ = whole_number(1, "the number of columns", 0, longest_side);
    if (mirror_ != 0 && rows_ != columns_)
      fail(concat("a matrix of ", rows_, " x ", columns_, " cannot be symmetric"));

    const uint64_t rows = rows_, in_array = mirror_ == 0 ? rows * columns_ : rows * (rows + mirror_) / 2;
    promised_ = dense_ ? in_array : whole_number(2, "the number of entries", 0, most_entries);
    if (rows > 2 * promised_ + most_empty_rows) {
      fail(concat("with ", rows, " rows and ", promised_, " entries, more than ", most_empty_rows,
                  " rows would be empty"));
    }
    next_row_ = mirror_ < 0;
  }

  void read_coordinate_entry() {
    require_words(pattern_ ? 2 : 3, pattern_ ? "a row and a column" : "a row, a column and a value");
    const uint32_t row = whole_number(0, "the row", 1, rows_),
                   column = whole_number(1, "the column", 1, columns_);
    entries_.push_back({row - 1, column - 1, pattern_ ? 1 : value(2)});
    if (mirror_ < 0 && row == column && entries_.back().value != 0) {
      fail("a skew-symmetric matrix has only zeros on its diagonal");
    }
  }

  /// An array goes down each column, from the diagonal on if it is symmetric.
  void read_array_entry() {
    require_words(1, "one value");
    if (const double number = value(0); number != 0) entries_.push_back({next_row_, next_column_, number});
    if (++next_row_ < rows_) return;
    ++next_column_;
    next_row_ = mirror_ == 0 ? 0 : next_column_ + (mirror_ < 0);
  }

  /// Either triangle may hold an entry, but not both: that could mean once, or twice.
  void add_other_triangle() {
    std::vector<std::pair<uint32_t, uint32_t>> above;
    for (const Entry& entry : entries_) {
      if (entry.row < entry.column) above.emplace_back(entry.row, entry.column);
    }
    std::sort(above.begin(), above.end());
    for (size_t i = 0, stored = entries_.size(); i < stored; ++i) {
      const auto [row, column, number] = entries_[i];
      if (std::binary_search(above.begin(), above.end(), std::pair(column, row))) {
        fail_file(concat("it has entries at both (", row + 1, ", ", column + 1, ") and (", column + 1, ", ",
                         row + 1,
                         "), but a symmetric file holds one triangle. If it holds the whole matrix, its "
                         "header must say \"general\""));
      }
      if (row != column) entries_.push_back({column, row, mirror_ * number});
    }
  }

  std::string path_, text_;
  size_t position_ = 0, line_ = 0;
  std::vector<std::string_view> words_;

  bool dense_ = false, pattern_ = false;
  int mirror_ = 0;  // the factor from an entry to its image across the diagonal
  uint32_t rows_ = 0, columns_ = 0, next_row_ = 0, next_column_ = 0;
  uint64_t promised_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace

SparseMatrix load_matrix_market(const std::string& path) { return Reader(path).read(); }

}  // namespace clkit
