// Tables in text, as spreadsheets, scripts and people save them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clkit {

struct CsvRow {
  /// The cell in this column, which may be past the last.
  const std::string& operator[](size_t column) const;

  size_t line = 0;
  std::vector<std::string> cells;  // trimmed, without quotes, and without empty ones at the end
  bool follows_blank = false;
};

/// Reads a table row by row. Its cells may be parted by tabs, semicolons, bars, commas or spaces, and one
/// in quotes may hold those, line ends and doubled quotes. A copy reads on from the same place.
/// Every failure is an InputError that names the file, the line and the cause.
class CsvReader {
 public:
  static constexpr size_t most_cells = 1 << 22;  // in a row

  /// The file may be gzipped. One that is too large, or is not text, is refused with "give `wanted`".
  CsvReader(const std::string& path, uint64_t most_bytes, const std::string& wanted = "a CSV file");

  /// Reads the next row that is not blank. False at the end.
  bool next(CsvRow& row);
  /// Passes over the rows that start above this line.
  void skip_to(size_t line);
  /// Up to `count` of the next rows, without moving on. It gives fewer of them if they are very long.
  std::vector<CsvRow> peek(size_t count) const;

  const std::string& path() const { return path_; }
  char separator() const { return separator_; }
  [[noreturn]] void fail(const CsvRow& row, const std::string& cause) const;

 private:
  char evident_separator() const;
  /// False if a quote is never closed.
  bool read_cell(std::string& cell);
  /// Returns what is wrong with the row, or "".
  std::string read_row(CsvRow& row);

  std::string path_;
  std::shared_ptr<const std::string> text_;
  char separator_ = ',';
  size_t position_ = 0, line_ = 1;
};

/// The value of "1,234.5" or "1.234,5" in a file with this decimal mark, if it is a finite number there.
std::optional<double> read_number(const std::string& cell, char decimal_mark);
/// Whether it is one with either mark.
bool is_number(const std::string& cell);

/// Reads the numbers of some columns. Where one could mean two things, as 1.200 does, the others decide.
class CsvNumbers {
 public:
  /// `rows` stands before the first row of numbers. `decimal` is "point", "comma", or "" if the user has
  /// not said; `decimal_option` is how the user says it, as in "--decimal=".
  CsvNumbers(CsvReader rows, std::vector<size_t> columns, const std::string& decimal,
             std::string decimal_option);

  /// `what` names the cell in a message: "the width".
  double read(const CsvRow& row, size_t column, const std::string& what);

 private:
  char evident_mark() const;

  CsvReader rows_;
  std::vector<size_t> columns_;
  std::string decimal_option_;
  char given_mark_;
  std::optional<char> evident_mark_;
};

}  // namespace clkit
