#include <clkit/io/csv_layout.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace clkit::detail {
namespace {

constexpr size_t most_rows_above = 1000, most_names_shown = 8;

bool is_one_of(const std::string& cell, std::initializer_list<const char*> words) {
  return std::count(words.begin(), words.end(), lowercase(cell)) > 0;
}

bool is_value(const std::string& cell) { return is_number(cell) || read_special(cell); }

/// Whether the cells from `first` on are 0, 1, 2 and so on, as pandas heads columns that have no names.
bool counts_from_zero(const CsvRow& row, size_t first) {
  for (size_t column = first; column < row.cells.size(); ++column) {
    if (row[column] != to_text(column - first)) return false;
  }
  return true;
}

/// Even a row that was typed with another separator than the rest, which must not pass for a title.
bool starts_with_values(const CsvRow& row) {
  const std::vector<std::string> words = split(row[0], " \t;|,");
  return !words.empty() && std::all_of(words.begin(), words.end(), is_value);
}

/// A title may have a number in it, but does not start with one, and is not as wide as the table.
size_t find_first_line(const CsvReader& reader) {
  std::vector<CsvRow> rows = reader.peek(most_rows_above);
  const bool has_left_column = !rows.empty() && !rows.back()[0].empty();
  const auto is_prose = [&](const CsvRow& row) {
    if (starts_with_values(row)) return false;
    return is_comment(row) || std::none_of(row.cells.begin(), row.cells.end(), is_value) ||
           (has_left_column && row[0].empty() && counts_from_zero(row, 1));
  };
  rows.erase(std::remove_if(rows.begin(), rows.end(), is_prose), rows.end());
  const auto sure = std::find_if(rows.begin(), rows.end(), starts_with_values);
  for (const CsvRow& row : rows) {
    if (sure == rows.end() || row.cells.size() == sure->cells.size()) return row.line;
  }
  throw InputError(reader.path() + ": this is not a .npy file, nor a table with numbers in it");
}

/// numpy.savetxt writes its heading as a comment.
CsvRow as_heading(CsvRow row, char separator) {
  if (row[0] == "#" && separator == ' ') row.cells.erase(row.cells.begin());
  if (starts_with(row[0], "# ")) row.cells[0].erase(0, 2);
  return row;
}

}  // namespace

std::optional<Special> read_special(const std::string& cell) {
  if (cell.empty() || !std::strchr("nNfFyYji)", cell.back())) return std::nullopt;
  const bool has_sign = cell[0] == '-' || cell[0] == '+';
  if (is_one_of(cell.substr(has_sign), {"nan"})) return Special{NAN};
  if (is_one_of(cell.substr(has_sign), {"inf", "infinity"}))
    return Special{cell[0] == '-' ? -INFINITY : INFINITY};

  std::string text = cell[0] == '(' && cell.back() == ')' ? cell.substr(1, cell.size() - 2) : cell;
  if (!ends_with(text, "j") && !ends_with(text, "i")) return std::nullopt;
  text.pop_back();
  size_t cut = text.find_last_of("+-");
  if (cut != text.npos && cut > 0 && std::tolower(static_cast<unsigned char>(text[cut - 1])) == 'e')
    cut = text.find_last_of("+-", cut - 1);
  if (cut == text.npos) cut = 0;
  const std::optional<double> real = cut > 0 ? read_number(text.substr(0, cut), '.') : 0.0;
  const std::optional<double> imaginary = read_number(text.substr(cut), '.');
  return real && imaginary ? std::optional(Special{*real, imaginary}) : std::nullopt;
}

bool is_comment(const CsvRow& row) { return row[0] == "#" || starts_with(row[0], "# "); }

CsvLayout::CsvLayout(CsvReader& rows, const std::string& choices) : path_(rows.path()) {
  std::vector<std::string> chosen;
  for (const std::string& item : split(choices, ",")) {
    const std::string value = item.substr(item.find('=') + 1);
    if (starts_with(item, "from=")) {
      first_line = as_integer<size_t>(value).value_or(0);
      if (first_line == 0) throw InputError(concat(path_, ":", item, ": expected the number of a line"));
    } else if (starts_with(item, "decimal=")) {
      decimal = lowercase(value);
      if (!is_one_of(value, {"point", "comma"}))
        throw InputError(concat(path_, ":", item, ": expected point or comma"));
    } else {
      chosen.push_back(trim(item));
    }
  }
  const bool is_line_given = first_line > 0;
  if (!is_line_given) first_line = find_first_line(rows);

  CsvReader top = rows;
  rows.skip_to(first_line);
  CsvRow first;
  CsvReader(rows).next(first);
  if (first.cells.empty()) throw InputError(concat(path_, ": it has no rows from line ", first_line, " on"));
  first_line = first.line;

  // The heading is as wide as the table, whose last columns may be empty in the first row.
  const bool may_be_wider =
      !chosen.empty() || (rows.separator() != ' ' && first.cells.size() > 1 && !is_line_given);
  for (CsvRow above; top.next(above) && above.line < first_line;) {
    above = as_heading(above, rows.separator());
    if (above.cells.size() == first.cells.size() || (above.cells.size() > first.cells.size() && may_be_wider))
      heading_ = above;
  }
  width = std::max(first.cells.size(), heading_.cells.size());

  for (const std::string& item : chosen) choose(item);
  if (chosen.empty()) choose_all(rows, first);
  if (!is_line_given && heading_.cells.empty() && width > 1 && counts_from_zero(first, 0))
    notice(concat(path_, ": if line ", first_line, " only numbers the columns, give ", path_,
                  ":from=", first_line + 1));
}

/// "price", "3", "2-4" or "2-". Numbers count from 1, unless the heading itself has that one.
void CsvLayout::choose(const std::string& item) {
  const size_t before = columns.size();
  for (size_t column = 0; column < heading_.cells.size(); ++column) {
    if (lowercase(heading_[column]) == lowercase(item)) columns.push_back(column);
  }
  if (columns.size() > before + 1)
    throw InputError(concat(path_, ": several columns are headed \"", item, "\"; choose one by its number"));
  if (columns.size() > before) return;

  const size_t dash = item.find('-');
  const std::optional<size_t> first = as_integer<size_t>(item.substr(0, dash));
  const std::optional<size_t> last = ends_with(item, "-") ? width : as_integer<size_t>(item.substr(dash + 1));
  if (!first || !last || *first < 1 || *first > *last || *last > width) {
    throw InputError(concat(path_, ": it has no column \"", item, "\"; its columns are 1 to ", width,
                            heading_.cells.empty() ? "" : ", headed " + join(heading_.cells).substr(0, 200)));
  }
  for (size_t column = *first - 1; column < *last; ++column) columns.push_back(column);
}

void CsvLayout::choose_all(const CsvReader& rows, const CsvRow& first) {
  while (first[margin].empty() && heading_[margin].empty()) ++margin;
  // pandas and R put the rows' labels under an empty heading.
  const bool has_labels = !heading_.cells.empty() && heading_[margin].empty();
  const std::vector<CsvRow> some = rows.peek(most_rows_above);
  for (size_t column = margin + has_labels; column < width; ++column) {
    const auto has_figures = [&](const CsvRow& row) {
      return !is_comment(row) &&
             (row[column].find_first_of("0123456789") != std::string::npos || is_value(row[column]));
    };
    if (!heading_.cells.empty() && std::none_of(some.begin(), some.end(), has_figures)) {
      notice(concat(path_, ": column ", name_of(column), " has no numbers, and is left out"));
      continue;
    }
    const bool may_be_labels =
        is_one_of(heading_[column], {"#", "id", "index", "no", "no.", "row", "unnamed: 0"});
    if ((may_be_labels && width > margin + 1) || (!first[column].empty() && !is_value(first[column]))) {
      const std::string others = column == margin ? concat(std::min(column + 2, width), "-", width)
                                                  : concat(margin + 1, "-", column);
      rows.fail(first,
                concat("column ", name_of(column),
                       may_be_labels ? " may only label the rows"
                                     : concat(" \"", first[column].substr(0, 40), "\" is not a number"),
                       "; choose the columns, as in ", path_, ":", others, ", or the first line, as in ",
                       path_, ":from=", first.line + 1));
    }
    columns.push_back(column);
  }
  if (columns.empty()) rows.fail(first, "no column holds numbers");
}

std::string CsvLayout::name_of(size_t column) const {
  return heading_[column].empty() ? to_text(column + 1) : heading_[column].substr(0, 40);
}

std::string CsvLayout::describe_columns() const {
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(columns.size(), most_names_shown); ++i)
    names.push_back(name_of(columns[i]));
  return concat(columns.size() == 1 ? "column " : "columns ", join(names),
                columns.size() > names.size() ? " ... " + name_of(columns.back()) : "");
}

bool CsvLayout::holds_complex_parts() const {
  return columns.size() == 2 && is_one_of(heading_[columns[0]], {"re", "real"}) &&
         is_one_of(heading_[columns[1]], {"im", "imag", "imaginary"});
}

}  // namespace clkit::detail
