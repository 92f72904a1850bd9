#include "parts_list.hpp"

#include "columns.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cmath>

using clkit::concat;
using clkit::CsvRow;

namespace {

constexpr uint64_t largest_file = 16 << 20;
constexpr size_t most_rows = 4 * most_parts, most_columns = 256;  // a row may have a count of 0

size_t numbers_in(const CsvRow& row) {
  return std::count_if(row.cells.begin(), row.cells.end(), clkit::is_number);
}

bool starts_with_number(const CsvRow& row) { return clkit::is_number(row[0]); }

/// Even one with a fault in it, or with another separator than the rest, which must not pass for a title.
bool looks_like_part(const CsvRow& row) {
  const std::vector<std::string> words = clkit::split(clkit::join(row.cells), " \t;|,");
  const bool ends_in_sizes = words.size() >= 2 && std::all_of(words.end() - 2, words.end(), clkit::is_number);
  return ends_in_sizes || numbers_in(row) >= 2 ||
         (row.cells.size() >= 3 && (clkit::is_number(row[1]) || clkit::is_number(row[2])));
}

bool is_total(const CsvRow& row) {
  const std::vector<std::string> words = {"total", "totals", "total:", "grand total",
                                          "sum",   "summe",  "gesamt"};
  return std::any_of(row.cells.begin(), row.cells.end(), [&](const std::string& cell) {
    return std::count(words.begin(), words.end(), clkit::lowercase(cell));
  });
}

/// A file's rows, sorted into their kinds. Titles are left out.
struct Table {
  explicit Table(clkit::CsvReader file) {
    for (CsvRow row; file.next(row); rows.push_back(row)) {
      if (rows.size() == most_rows)
        file.fail(row, concat("the list goes on far past the limit of ", most_parts, " parts"));
      if (row.cells.size() > most_columns)
        file.fail(row, concat("it has more than ", most_columns, " cells"));
    }
    const auto first = find_first_part();
    rows.erase(rows.cbegin(), first);
    if (rows.empty()) {
      throw clkit::InputError(file.path() + (heading.cells.empty()
                                                 ? ": no row has the form name,width,height,count"
                                                 : ": it lists no parts"));
    }
    if (rows.size() > 1 && is_total(rows.back())) {
      clkit::notice(
          concat(file.path(), ":", rows.back().line, ": this row is taken for a total, and left out"));
      rows.pop_back();
    }
    if (!promise.cells.empty() && promise[0] != clkit::to_text(rows.size())) {
      file.fail(promise, concat("a benchmark has the number of parts, then the strip's width, then the "
                                "parts; this one promises ",
                                promise[0], " and has ", rows.size()));
    }
  }

  std::vector<CsvRow> rows;
  CsvRow heading;
  CsvRow promise, strip;  // a benchmark's first two lines

 private:
  std::vector<CsvRow>::const_iterator find_first_part() {
    if (const auto known = std::find_if(rows.begin(), rows.end(), names_sides); known != rows.end()) {
      heading = *known;
      if (known + 1 == rows.end() || !names_units(known[1])) return known + 1;
      for (size_t column = 0; column < heading.cells.size(); ++column)
        heading.cells[column] = clkit::trim(heading[column] + " " + known[1][column]);
      return known + 2;
    }
    const auto start = std::find_if(rows.begin(), rows.end(), starts_with_number);
    if (rows.end() - start > 2 && start->cells.size() == 1 && start[1].cells.size() <= 2 &&
        starts_with_number(start[1])) {
      promise = start[0];
      strip = start[1];
      return start + 2;
    }
    // Words above the parts are a heading, even if none is known, unless they are too few.
    const auto first = std::find_if(rows.begin(), rows.end(), looks_like_part);
    for (auto row = rows.begin(); row != first && first != rows.end(); ++row) {
      if (row->cells.size() >= std::min<size_t>(first->cells.size(), 3)) heading = *row;
    }
    return first;
  }
};

class PartsReader {
 public:
  PartsReader(const clkit::CsvReader& file, const Columns& columns, const std::string& decimal)
      : file_(file),
        columns_(columns),
        numbers_(file, {columns.of[width_field], columns.of[height_field], columns.of[count_field]}, decimal,
                 "--decimal=") {}

  void add(const CsvRow& row, std::vector<Part>& parts) {
    if (row.cells.size() > columns_.total) {
      file_.fail(row, concat("it has ", row.cells.size(), " cells for ", columns_.total,
                             " columns; a name or number that holds the separator needs quotes, and other "
                             "columns need --columns"));
    }
    const std::string &name = row[columns_.of[name_field]], &count = row[columns_.of[count_field]];
    const Part part{
        name.empty() ? concat("line ", row.line) : name, length(row, columns_.of[width_field], "the width"),
        length(row, columns_.of[height_field], "the height"), concat(file_.path(), ":", row.line)};
    const double copies = count.empty() ? 1 : numbers_.read(row, columns_.of[count_field], "the count");
    if (copies < 0 || copies != std::floor(copies))
      file_.fail(row, concat("the count \"", count, "\" is not a whole number of pieces"));
    if (parts.size() + copies > most_parts)
      file_.fail(row, concat("this makes more than the limit of ", most_parts, " parts"));
    parts.insert(parts.end(), static_cast<size_t>(copies), part);
  }

  Length length(const CsvRow& row, size_t column, const std::string& what) {
    const double value = numbers_.read(row, column, what);
    if (value < smallest_length || value > largest_length)
      file_.fail(row, concat(what, " is ", row[column], ", but must be from ",
                             describe(to_length(smallest_length)), " to ", largest_length));
    return to_length(value);
  }

 private:
  const clkit::CsvReader& file_;
  Columns columns_;
  clkit::CsvNumbers numbers_;
};

}  // namespace

PartsList read_parts(const std::string& path, const std::string& listed, const std::string& decimal) {
  clkit::CsvReader file(path, largest_file, concat("a CSV file in UTF-8, of at most ", most_parts, " parts"));
  const Table table(file);
  Columns columns = !listed.empty()               ? Columns::listed(listed)
                    : table.heading.cells.empty() ? Columns::by_place(file, table.rows)
                                                  : Columns::headed(file, table.heading, table.rows);
  columns.total = std::max(columns.total, table.heading.cells.size());

  file.skip_to(table.rows[0].line);  // the numbers of a title say nothing of the decimal mark
  PartsReader reader(file, columns, decimal);
  PartsList list{{}, columns.describe(table.heading)};
  if (!table.strip.cells.empty()) list.strip_width = reader.length(table.strip, 0, "the strip's width");
  for (const CsvRow& row : table.rows) reader.add(row, list.parts);
  if (list.parts.empty()) throw clkit::InputError(path + ": it lists no parts");
  return list;
}
