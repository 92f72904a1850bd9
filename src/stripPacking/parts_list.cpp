#include "parts_list.hpp"

#include "csv.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

using clkit::concat;

namespace {

enum Field { name, width, height, count, field_count };
constexpr const char* field_names[] = {"name", "width", "height", "count"};
constexpr const char* other_names[] = {"part label item", "w", "h length", "quantity qty pieces pcs copies"};
constexpr size_t absent = SIZE_MAX;
constexpr uint64_t largest_file = 16 << 20;

/// The column of each field.
using Columns = std::array<size_t, field_count>;

/// The rows below any title and heading.
struct Table {
  std::vector<Row> rows;
  Columns columns;
  size_t column_count;
  char separator;
};

/// The first heading that is one of these words, or failing that has one in it, as "Width (mm)" does.
size_t find_heading(const Row& row, const char* names, const Columns& taken) {
  for (const bool whole : {true, false}) {
    for (const std::string& wanted : clkit::split(names, " ")) {
      for (size_t column = 0; column < row.cells.size(); ++column) {
        const std::vector<std::string> words =
            clkit::split(clkit::lowercase(row.cells[column]), whole ? "" : " _-.:#/([");
        if (std::count(words.begin(), words.end(), wanted) && !std::count(taken.begin(), taken.end(), column))
          return column;
      }
    }
  }
  return absent;
}

bool is_number(const std::string& cell) {
  return !std::isnan(read_number(cell, '.')) || !std::isnan(read_number(cell, ','));
}

bool is_total(const Row& row) {
  const std::vector<std::string> words = {"total", "totals", "total:", "grand total", "sum"};
  return std::any_of(row.cells.begin(), row.cells.end(), [&](const std::string& cell) {
    return std::count(words.begin(), words.end(), clkit::lowercase(cell));
  });
}

std::optional<Columns> read_heading(const Row& row) {
  Columns columns{absent, absent, absent, absent};
  for (const auto* names : {field_names, other_names}) {
    for (Field field : {width, height, count, name}) {
      if (columns[field] == absent) columns[field] = find_heading(row, names[field], columns);
    }
  }
  if (columns[width] == absent || columns[height] == absent) return std::nullopt;

  // Under a heading that is not known, a name or count is taken from its usual place.
  for (Field field : {name, count}) {
    const bool is_free = field < row.cells.size() && !std::count(columns.begin(), columns.end(), field);
    if (columns[field] == absent && is_free) columns[field] = field;
  }
  return columns;
}

/// Takes the separator that shows a heading, or else the one that shows the earliest part.
std::optional<Table> find_table(const std::string& text) {
  std::optional<Table> unheaded;
  for (const char separator : {'\t', ';', ','}) {
    const std::vector<Row> rows = split_rows(text, separator);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      const std::vector<std::string>& cells = row->cells;
      if (const std::optional<Columns> columns = read_heading(*row))
        return Table{{row + 1, rows.end()}, *columns, cells.size(), separator};
      if (cells.size() <= height || !(is_number(cells[width]) || is_number(cells[height]))) continue;
      if (!unheaded || row->line < unheaded->rows[0].line)
        unheaded = Table{{row, rows.end()}, {name, width, height, count}, field_count, separator};
      break;
    }
  }
  return unheaded;
}

class PartsReader {
 public:
  PartsReader(std::string path, Table table, const std::string& decimal)
      : path_(std::move(path)), table_(std::move(table)) {
    decimal_mark_ = decimal.empty() ? evident_decimal_mark() : decimal == "comma" ? ',' : '.';
  }

  std::vector<Part> read() const {
    std::vector<Part> parts;
    for (const Row& row : table_.rows) {
      if (row.unclosed) fail(row, "a quote is opened and never closed");
      if (&row == &table_.rows.back() && !parts.empty() && is_total(row)) {
        clkit::notice(concat(path_, ":", row.line, ": this row is taken for a total, and left out"));
        break;
      }
      if (row.cells.size() > table_.column_count) {
        fail(row, concat("it has ", row.cells.size(), " cells for ", table_.column_count,
                         " columns; a name or number that holds the separator needs quotes"));
      }
      const Part part{cell(row, name).empty() ? concat("line ", row.line) : cell(row, name),
                      length(row, width), length(row, height), concat(path_, ":", row.line)};
      const double copies = cell(row, count).empty() ? 1 : number(row, count);
      if (copies < 0 || copies != std::floor(copies))
        fail(row, concat("the count \"", cell(row, count), "\" is not a whole number of pieces"));
      if (parts.size() + copies > most_parts)
        fail(row, concat("this makes more than the limit of ", most_parts, " parts"));
      parts.insert(parts.end(), static_cast<size_t>(copies), part);
    }
    if (parts.empty()) throw clkit::InputError(path_ + ": it lists no parts");
    return parts;
  }

 private:
  [[noreturn]] void fail(const Row& row, const std::string& cause) const {
    throw clkit::InputError(concat(path_, ":", row.line, ": ", cause));
  }

  std::string cell(const Row& row, Field field) const {
    return table_.columns[field] < row.cells.size() ? row.cells[table_.columns[field]] : "";
  }

  /// The mark that the file's numbers show, such as 12,5 does: 0 if they show neither, or both.
  char evident_decimal_mark() const {
    bool point = false, comma = false;
    for (const Row& row : table_.rows) {
      for (Field field : {width, height, count}) {
        const bool with_point = !std::isnan(read_number(cell(row, field), '.'));
        const bool with_comma = !std::isnan(read_number(cell(row, field), ','));
        point |= with_point && !with_comma;
        comma |= with_comma && !with_point;
      }
    }
    return point == comma ? 0 : point ? '.' : ',';
  }

  double number(const Row& row, Field field) const {
    const std::string text = cell(row, field),
                      subject = concat("the ", field_names[field], " \"", text, "\"");
    if (text.empty()) fail(row, concat("the ", field_names[field], " is missing"));
    const double with_point = decimal_mark_ == ',' ? NAN : read_number(text, '.');
    const double with_comma = decimal_mark_ == '.' ? NAN : read_number(text, ',');
    if (std::isnan(with_point) && std::isnan(with_comma)) fail(row, subject + " is not a number");
    if (std::isnan(with_point)) return with_comma;
    if (std::isnan(with_comma) || with_comma == with_point) return with_point;

    // Spreadsheets pair commas between cells with decimal points, and semicolons with decimal commas.
    if (table_.separator == ',' && clkit::contains(text, ".")) return with_point;
    if (table_.separator == ';' && clkit::contains(text, ",")) return with_comma;
    fail(row, concat(subject, " is ", with_point, " with --decimal=point and ", with_comma,
                     " with --decimal=comma; give one"));
  }

  Length length(const Row& row, Field field) const {
    const double value = number(row, field);
    if (value < smallest_length || value > largest_length)
      fail(row, concat("the ", field_names[field], " is ", cell(row, field), ", but must be from ",
                       describe(to_length(smallest_length)), " to ", largest_length));
    return to_length(value);
  }

  std::string path_;
  Table table_;
  char decimal_mark_;
};

}  // namespace

std::vector<Part> read_parts(const std::string& path, const std::string& decimal) {
  if (const clkit::InputFile file(path); file.size() > largest_file)
    file.fail(concat("a list of parts may have at most ", clkit::describe_bytes(largest_file)));
  std::optional<Table> table = find_table(clkit::read_text_file(path));
  if (!table) throw clkit::InputError(path + ": no row has the form name,width,height,count");
  return PartsReader(path, std::move(*table), decimal).read();
}
