#include "columns.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>

using clkit::concat;
using clkit::CsvRow;

namespace {

using Places = std::vector<size_t>;

// In English, German, French, Spanish, Italian and Dutch. The names are in order of preference.
constexpr const char* name_words =
    "name names label bezeichnung nom nombre nome naam part teil bauteil item piece panel description "
    "désignation beschreibung id ref pos position index";
constexpr const char* width_words = "width widths w wide breite b largeur ancho anchura larghezza breedte";
constexpr const char* height_words =
    "height heights h high höhe hÖhe hoehe hauteur alto altura altezza hoogte";
constexpr const char* length_words =
    "length lengths l len long länge lÄnge laenge longueur largo lunghezza lengte";
constexpr const char* depth_words = "depth deep tiefe profondeur profundidad profondità diepte";
constexpr const char* count_words =
    "count counts quantity quantities qty qnty pieces pcs copies demand anzahl menge stück stückzahl stk "
    "quantité qté cantidad quantità aantal";
constexpr const char* unused_words =
    "thickness thick thk dicke stärke épaisseur espesor spessore dikte material grain edge edging note notes "
    "comment comments remark remarks price cost weight area colour color date";
constexpr const char* unit_words = "mm cm m in inch inches ft";
constexpr const char* filler_words = "part parts piece panel item cut finished final rough no number of";

std::vector<std::string> words_of(const std::string& cell) {
  return clkit::split(clkit::lowercase(cell), " \n_-.,:#/()[]\"*");
}

bool is_in(const std::string& word, const char* list) {
  return clkit::contains(concat(" ", list, " "), concat(" ", word, " "));
}

/// "width" for "Finished width (mm)", and "" for "Edge width".
std::string key_word(const std::string& cell) {
  const std::vector<std::string> words = words_of(cell);
  std::vector<std::string> rest;
  std::copy_if(words.begin(), words.end(), std::back_inserter(rest), [](const std::string& word) {
    return !is_in(word, unit_words) && !is_in(word, filler_words);
  });
  if (rest.size() == 2 && is_in(rest[0], count_words) && is_in(rest[1], count_words))
    rest.pop_back();                                    // "Qty (pcs)"
  if (rest.empty() && !words.empty()) return words[0];  // "Part", "Item no."
  return rest.size() == 1 ? rest[0] : "";
}

std::string first_word_in(const std::string& cell, const char* list) {
  for (const std::string& word : words_of(cell)) {
    if (is_in(word, list)) return word;
  }
  return "";
}

Places find(const CsvRow& heading, const std::string& list) {
  Places places;
  for (size_t column = 0; column < heading.cells.size(); ++column) {
    if (is_in(key_word(heading[column]), list.c_str())) places.push_back(column);
  }
  return places;
}

Places find_sides(const CsvRow& row) {
  return find(row, concat(width_words, " ", height_words, " ", length_words, " ", depth_words));
}

std::string quoted(const CsvRow& heading, const Places& places) {
  std::vector<std::string> cells;
  for (const size_t column : places) cells.push_back(concat("\"", heading[column].substr(0, 60), "\""));
  return clkit::join(cells);
}

bool holds_numbers(const std::vector<CsvRow>& rows, size_t column) {
  return std::any_of(rows.begin(), rows.end(),
                     [&](const CsvRow& row) { return clkit::is_number(row[column]); });
}

[[noreturn]] void ask(const clkit::CsvReader& file, const CsvRow& row, const std::string& doubt) {
  file.fail(row,
            doubt +
                ". Say what each column holds, in the file's order and with - for one to leave out, as in "
                "--columns=name,width,height,-,count");
}

}  // namespace

bool names_sides(const CsvRow& row) { return find_sides(row).size() >= 2; }

bool names_units(const CsvRow& row) {
  const std::vector<std::string> words = words_of(clkit::join(row.cells));
  return std::all_of(words.begin(), words.end(), [](const std::string& word) {
    return is_in(word, unit_words) || is_in(word, count_words);
  });
}

Columns Columns::listed(const std::string& list) {
  const auto refuse = [&](const std::string& cause) {
    throw clkit::InputError(concat("--columns=", list, ": ", cause));
  };
  Columns columns;
  for (size_t start = 0, end = 0; start <= list.size(); start = end + 1, ++columns.total) {
    end = std::min(list.find(',', start), list.size());
    const std::string word = clkit::lowercase(clkit::trim(list.substr(start, end - start)));
    if (word.empty() || word == "-") continue;
    const size_t field = std::find(field_names, field_names + field_count, word) - field_names;
    if (field == field_count) refuse(concat("\"", word, "\" is none of name, width, height, count and -"));
    if (columns.of[field] != absent) refuse(concat("it has the ", word, " twice"));
    columns.of[field] = columns.total;
  }
  if (columns.of[width_field] == absent || columns.of[height_field] == absent)
    refuse("it needs a width and a height");
  return columns;
}

Columns Columns::headed(const clkit::CsvReader& file, const CsvRow& heading,
                        const std::vector<CsvRow>& rows) {
  Columns columns;
  columns.total = heading.cells.size();
  const auto doubt = [&](const std::string& cause) {
    ask(file, heading, concat("the headings are ", clkit::join(heading.cells).substr(0, 400), "; ", cause));
  };

  const Places sides = find_sides(heading), widths = find(heading, width_words),
               heights = find(heading, height_words), lengths = find(heading, length_words),
               counts = find(heading, count_words);
  if (sides.size() > 2)
    doubt(concat("a part has two sides, but ", quoted(heading, sides), " could each be one"));
  if (!widths.empty() + !heights.empty() + !lengths.empty() != 2)
    doubt("they do not tell the width and the height");
  if (counts.size() > 1) doubt(quoted(heading, counts) + " could each be the count");
  const std::string unit = first_word_in(heading[sides[0]], unit_words),
                    other_unit = first_word_in(heading[sides[1]], unit_words);
  if (!unit.empty() && !other_unit.empty() && unit != other_unit)
    file.fail(heading, quoted(heading, sides) + " are in different units; convert one");

  columns.of[width_field] = (widths.empty() ? lengths : widths)[0];
  columns.of[height_field] = (heights.empty() ? lengths : heights)[0];
  if (!counts.empty()) columns.of[count_field] = counts[0];
  for (const std::string& word : clkit::split(name_words, " ")) {
    const Places names = find(heading, word);
    if (columns.of[name_field] == absent && !names.empty()) columns.of[name_field] = names[0];
  }

  // To pass over a count would leave parts uncut.
  for (size_t column = 0; column < columns.total && counts.empty(); ++column) {
    const bool is_known = std::count(sides.begin(), sides.end(), column) ||
                          is_in(key_word(heading[column]), name_words) ||
                          !first_word_in(heading[column], unused_words).empty();
    const bool may_count =
        holds_numbers(rows, column) || !first_word_in(heading[column], count_words).empty();
    if (!is_known && may_count) doubt(quoted(heading, {column}) + " is not known, and could be the count");
  }
  return columns;
}

Columns Columns::by_place(const clkit::CsvReader& file, const std::vector<CsvRow>& rows) {
  const auto has_at_most = [&](size_t cells) {
    return std::all_of(rows.begin(), rows.end(),
                       [&](const CsvRow& row) { return row.cells.size() <= cells; });
  };
  const auto starts_with_number = [](const CsvRow& row) { return clkit::is_number(row[0]); };
  if (!std::all_of(rows.begin(), rows.end(), starts_with_number)) return listed("name,width,height,count");
  if (has_at_most(2)) return listed("width,height");

  const size_t first_number = rows[0][0] == "0" ? 0 : 1;
  for (size_t i = 0; i < rows.size() && has_at_most(3); ++i) {
    if (rows[i][0] != clkit::to_text(first_number + i))
      ask(file, rows[0], "with no heading, three numbers could be name,width,height or width,height,count");
  }
  return listed("name,width,height,count");
}

std::string Columns::describe(const CsvRow& heading) const {
  std::vector<std::string> used;
  for (size_t field = 0; field < field_count; ++field) {
    if (of[field] == absent) continue;
    used.push_back(
        concat(field_names[field], " = ",
               heading[of[field]].empty() ? concat("column ", of[field] + 1) : quoted(heading, {of[field]})));
  }
  Places unused;
  for (size_t column = 0; column < heading.cells.size(); ++column) {
    if (!heading[column].empty() && !std::count(of.begin(), of.end(), column)) unused.push_back(column);
  }
  return concat(clkit::join(used), of[count_field] == absent ? "; one of each" : "",
                unused.empty() ? "" : "; not used: " + quoted(heading, unused));
}
