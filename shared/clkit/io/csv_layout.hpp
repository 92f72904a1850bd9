// Which cells of a table make up an array. docs/arrays.md has the rules.
#pragma once

#include <clkit/io/csv.hpp>

#include <charconv>

namespace clkit::detail {

template <class Integer>
std::optional<Integer> as_integer(std::string_view text) {
  Integer value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  return failure == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// A number that a spreadsheet has no spelling for, but NumPy has: nan, -inf, or (1.5-2j).
struct Special {
  double real;
  std::optional<double> imaginary{};
};

std::optional<Special> read_special(const std::string& cell);

bool is_comment(const CsvRow& row);

class CsvLayout {
 public:
  /// `choices` is what follows the colon in "table.csv:2-4,from=3". Leaves `rows` before the first numbers.
  CsvLayout(CsvReader& rows, const std::string& choices);

  /// A column's heading, or else its number.
  std::string name_of(size_t column) const;
  /// The names of `columns`, cut short if they are many.
  std::string describe_columns() const;
  /// Whether the headings say that two columns are one of complex numbers.
  bool holds_complex_parts() const;

  std::vector<size_t> columns;
  size_t width = 0;
  size_t margin = 0;  // columns at the left that are empty
  size_t first_line = 0;
  std::string decimal;

 private:
  void choose(const std::string& item);
  void choose_all(const CsvReader& rows, const CsvRow& first);

  std::string path_;
  CsvRow heading_;
};

}  // namespace clkit::detail
