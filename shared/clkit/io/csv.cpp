#include <clkit/io/csv.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/io/byte_stream.hpp>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cstdlib>

namespace clkit {
namespace {

constexpr size_t rows_that_show_the_form = 100, most_bytes_peeked = 1 << 20;

/// "1234567" for "1,234,567" or "1 234 567". A mark that does not set off three digits stays.
std::string without_grouping(std::string digits, std::string_view thousands_mark) {
  const size_t sign = digits[0] == '-' || digits[0] == '+';
  if (digits.size() < 5 || digits[sign] == '0') return digits;
  for (const std::string_view mark : {thousands_mark, {" "}, {"'"}, {"\u2019"}}) {
    std::string groups;
    size_t head = digits.size();
    for (; head > sign + 3 + mark.size() && digits.compare(head - 3 - mark.size(), mark.size(), mark) == 0;
         head -= 3 + mark.size())
      groups.insert(0, digits, head - 3, 3);
    if (!groups.empty() && head <= sign + 3) return digits.substr(0, head) + groups;
  }
  return digits;
}

/// Text copied from a page has spaces that do not break, and a minus that is no hyphen.
std::string with_plain_signs(std::string text) {
  static constexpr std::pair<std::string_view, char> signs[] = {
      {"\u00a0", ' '}, {"\u202f", ' '}, {"\u2009", ' '}, {"\u2212", '-'}};
  size_t kept = 0;
  for (size_t at = 0; at < text.size(); ++at, ++kept) {
    text[kept] = text[at];
    if (static_cast<unsigned char>(text[at]) < 0x80) continue;
    for (const auto& [sign, plain] : signs) {
      if (text.compare(at, sign.size(), sign) != 0) continue;
      text[kept] = plain;
      at += sign.size() - 1;
      break;
    }
  }
  text.resize(kept);
  return text;
}

}  // namespace

const std::string& CsvRow::operator[](size_t column) const {
  static const std::string empty;
  return column < cells.size() ? cells[column] : empty;
}

CsvReader::CsvReader(const std::string& path, uint64_t most_bytes, const std::string& wanted)
    : path_(path),
      text_(std::make_shared<std::string>(
          with_plain_signs(detail::read_text(detail::ByteSource::file(path), most_bytes, wanted)))) {
  separator_ = evident_separator();
}

/// Each separator scores the rows that it parts into cells with a number among them. A comma may be a
/// decimal mark, and a space may be in a name, so those two win only by a wide margin.
char CsvReader::evident_separator() const {
  constexpr std::string_view separators = "\t;|, ";
  size_t scores[separators.size()] = {}, rows_of_numbers[separators.size()] = {};
  for (size_t i = 0; i < separators.size(); ++i) {
    CsvReader trial = *this;
    const bool is_space = (trial.separator_ = separators[i]) == ' ';
    for (const CsvRow& row : trial.peek(rows_that_show_the_form)) {
      const size_t numbers = std::count_if(row.cells.begin(), row.cells.end(), is_number);
      scores[i] += row.cells.size() > 1 && numbers > is_space;
      rows_of_numbers[i] += numbers + std::count(row.cells.begin(), row.cells.end(), "") == row.cells.size();
    }
  }
  constexpr size_t tab = 0, space = separators.size() - 1;
  if (scores[tab] > 0 && rows_of_numbers[space] > rows_of_numbers[tab] && scores[space] >= scores[tab])
    return ' ';  // typed with both
  const size_t best = *std::max_element(std::begin(scores), std::end(scores));
  for (size_t i = 0; i < separators.size(); ++i) {
    if (scores[i] > 0 && 2 * scores[i] >= best) return separators[i];
  }
  return ',';
}

bool CsvReader::read_cell(std::string& cell) {
  const std::string& text = *text_;
  const auto is_blank = [&](char letter) { return letter == ' ' || (letter == '\t' && separator_ != '\t'); };
  const auto ends_cell = [&](char letter) {
    return letter == separator_ || letter == '\n' || letter == '\0' || (letter == '\t' && separator_ == ' ');
  };
  size_t& at = position_;
  while (is_blank(text[at])) ++at;
  if (text[at] == '"') {
    for (++at; text[at] != '"' || text[at + 1] == '"'; ++at) {
      if (at == text.size()) return false;
      at += text[at] == '"';
      line_ += text[at] == '\n';
      cell += text[at];
    }
    ++at;
  }
  while (!ends_cell(text[at])) cell += text[at++];
  if (!cell.empty() && (is_blank(cell.front()) || is_blank(cell.back()))) cell = trim(cell);
  return true;
}

std::string CsvReader::read_row(CsvRow& row) {
  row.cells.clear();
  for (size_t blanks = 0; row.cells.empty() && position_ < text_->size(); ++blanks, ++line_) {
    row.line = line_;
    row.follows_blank = blanks > 0;
    do {
      if (row.cells.size() == most_cells)
        return concat("it has more than the limit of ", most_cells, " cells");
      if (!read_cell(row.cells.emplace_back())) return "a quote is opened and never closed";
    } while (position_ < text_->size() && (*text_)[position_++] != '\n');
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  }
  return "";
}

bool CsvReader::next(CsvRow& row) {
  if (const std::string fault = read_row(row); !fault.empty()) fail(row, fault);
  return !row.cells.empty();
}

void CsvReader::skip_to(size_t line) {
  CsvRow row;
  for (CsvReader ahead = *this; ahead.next(row) && row.line < line;) *this = ahead;
}

std::vector<CsvRow> CsvReader::peek(size_t count) const {
  CsvReader ahead = *this;
  std::vector<CsvRow> rows;
  for (CsvRow row;
       rows.size() < count && (rows.size() < 2 || ahead.position_ - position_ < most_bytes_peeked);) {
    if (!ahead.read_row(row).empty() || row.cells.empty()) break;
    rows.push_back(std::move(row));
  }
  return rows;
}

void CsvReader::fail(const CsvRow& row, const std::string& cause) const {
  throw InputError(concat(path_, ":", row.line, ": ", cause));
}

std::optional<double> read_number(const std::string& cell, char decimal_mark) {
  static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  constexpr size_t longest = 400;  // the largest double, written out
  if (cell.size() > longest) return std::nullopt;
  const size_t mark = cell.find(decimal_mark);
  std::string plain = without_grouping(cell.substr(0, mark), decimal_mark == '.' ? "," : ".");
  if (plain.find('.') != plain.npos) return std::nullopt;
  if (mark != cell.npos) plain.append(".").append(cell, mark + 1);
  if (plain.empty() || plain.find_first_not_of("0123456789.-+eE") != plain.npos) return std::nullopt;

  char* end = nullptr;
  const double value = strtod_l(plain.c_str(), &end, c_locale);
  return *end == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool is_number(const std::string& cell) { return read_number(cell, '.') || read_number(cell, ','); }

CsvNumbers::CsvNumbers(CsvReader rows, std::vector<size_t> columns, const std::string& decimal,
                       std::string decimal_option)
    : rows_(std::move(rows)),
      columns_(std::move(columns)),
      decimal_option_(std::move(decimal_option)),
      given_mark_(decimal.empty()      ? '\0'
                  : decimal == "comma" ? ','
                                       : '.') {}

/// The mark that the numbers show, such as 12,5 does: 0 if they show neither, or both.
char CsvNumbers::evident_mark() const {
  bool point = false, comma = false;
  CsvReader rows = rows_;
  for (CsvRow row; rows.next(row);) {
    for (const size_t column : columns_) {
      const bool with_point = read_number(row[column], '.').has_value();
      const bool with_comma = read_number(row[column], ',').has_value();
      point |= with_point && !with_comma;
      comma |= with_comma && !with_point;
    }
  }
  return point == comma ? '\0' : point ? '.' : ',';
}

double CsvNumbers::read(const CsvRow& row, size_t column, const std::string& what) {
  const std::string& cell = row[column];
  const auto subject = [&] { return concat(what, " \"", cell.substr(0, 40), "\""); };
  if (cell.empty()) rows_.fail(row, what + " is missing");
  const std::optional<double> with_point = given_mark_ == ',' ? std::nullopt : read_number(cell, '.');
  const std::optional<double> with_comma = given_mark_ == '.' ? std::nullopt : read_number(cell, ',');
  if (!with_point && !with_comma) rows_.fail(row, subject() + " is not a number");
  if (!with_point) return *with_comma;
  if (!with_comma || *with_comma == *with_point) return *with_point;

  if (!evident_mark_) evident_mark_ = evident_mark();
  if (*evident_mark_) return *evident_mark_ == '.' ? *with_point : *with_comma;
  // Commas or spaces between cells go with decimal points, and semicolons with decimal commas.
  if ((rows_.separator() == ',' || rows_.separator() == ' ') && contains(cell, ".")) return *with_point;
  if (rows_.separator() == ';' && contains(cell, ",")) return *with_comma;
  rows_.fail(row, concat(subject(), " is ", *with_point, " with ", decimal_option_, "point and ", *with_comma,
                         " with ", decimal_option_, "comma; give one"));
}

}  // namespace clkit
