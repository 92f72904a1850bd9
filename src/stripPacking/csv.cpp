#include "csv.hpp"

#include <clkit/base/text.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace {

/// Reads the cell that starts at `at`, and leaves `at` on the separator or line end after it.
std::string read_cell(const std::string& text, char separator, size_t& at, bool& unclosed) {
  std::string cell;
  at = text.find_first_not_of(' ', at);
  if (text[at] == '"') {
    for (++at; at + 1 < text.size() && (text[at] != '"' || text[at + 1] == '"'); ++at) {
      at += text[at] == '"';
      cell += text[at];
    }
    unclosed = text[at] != '"';
    at += !unclosed;
  }
  for (; text[at] != separator && text[at] != '\n'; ++at) cell += text[at];
  return clkit::trim(cell);
}

/// "1234567" for "1,234,567" or "1 234 567". A mark that does not set off three digits stays.
std::string without_grouping(std::string digits, const char* thousands_mark) {
  if (clkit::starts_with(digits, "0")) return digits;
  for (const std::string mark : {thousands_mark, " ", "'", "\u00a0", "\u202f", "\u2019"}) {
    std::string groups, head = digits;
    while (head.size() > 3 + mark.size() && clkit::ends_with(head.substr(0, head.size() - 3), mark)) {
      groups.insert(0, head, head.size() - 3);
      head.resize(head.size() - 3 - mark.size());
    }
    if (!groups.empty() && head.size() <= 3) return head + groups;
  }
  return digits;
}

}  // namespace

std::vector<Row> split_rows(const std::string& text, char separator) {
  const std::string lines = text + "\n";
  std::vector<Row> rows;
  for (size_t at = 0, line = 1; at < lines.size();) {
    const size_t start = at;
    Row row{line, {}};
    do {
      row.cells.push_back(read_cell(lines, separator, at, row.unclosed));
    } while (lines[at++] == separator);
    line += std::count(lines.begin() + start, lines.begin() + at, '\n');

    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

double read_number(const std::string& cell, char decimal_mark) {
  const size_t mark = cell.find(decimal_mark);
  std::string plain = without_grouping(cell.substr(0, mark), decimal_mark == '.' ? "," : ".");
  if (clkit::contains(plain, ".")) return NAN;
  if (mark != std::string::npos) plain += "." + cell.substr(mark + 1);
  if (plain.empty() || plain.find_first_not_of("+-.0123456789eE") != std::string::npos) return NAN;

  char* end = nullptr;
  const double value = std::strtod(plain.c_str(), &end);
  return *end == '\0' ? value : NAN;
}
