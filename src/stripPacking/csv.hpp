// Rows and numbers, as spreadsheets save them.
#pragma once

#include <string>
#include <vector>

struct Row {
  size_t line;
  std::vector<std::string> cells;  // trimmed, without quotes, and without empty ones at the end
  bool unclosed = false;           // a quote opens and runs to the end of the file
};

/// The rows that are not blank. A cell in quotes may hold separators, line ends and doubled quotes.
std::vector<Row> split_rows(const std::string& text, char separator);

/// The value of "1,234.5" or "1.234,5" in a file with this decimal mark, or NaN if it is no number there.
double read_number(const std::string& cell, char decimal_mark);
