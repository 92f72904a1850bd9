// What the columns of a list of parts hold.
#pragma once

#include <clkit/io/csv.hpp>

#include <array>

enum Field { name_field, width_field, height_field, count_field, field_count };
constexpr const char* field_names[] = {"name", "width", "height", "count"};

struct Columns {
  static constexpr size_t absent = SIZE_MAX;

  /// From "name,-,width,height", as --columns has them.
  static Columns listed(const std::string& list);
  /// From the heading's words, and never from their places. Fails where they leave a doubt.
  static Columns headed(const clkit::CsvReader& file, const clkit::CsvRow& heading,
                        const std::vector<clkit::CsvRow>& rows);
  /// For rows that have no heading.
  static Columns by_place(const clkit::CsvReader& file, const std::vector<clkit::CsvRow>& rows);

  /// For the report: `width = "Breite", ...`. The heading may be empty.
  std::string describe(const clkit::CsvRow& heading) const;

  std::array<size_t, field_count> of{absent, absent, absent, absent};
  size_t total = 0;
};

/// Whether two of the row's cells name sides of a part.
bool names_sides(const clkit::CsvRow& row);
/// Whether the row has nothing but units, as one below a heading may.
bool names_units(const clkit::CsvRow& row);
