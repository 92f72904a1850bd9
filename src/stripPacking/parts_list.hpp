#pragma once

#include "job.hpp"

struct PartsList {
  std::vector<Part> parts;
  std::string columns;     // which were used, for the report
  Length strip_width = 0;  // a benchmark's file tells it
};

/// Reads rows of name, width, height and count. `columns` and `decimal` are those options, or "" to take
/// them from the file. Every failure is an InputError that names the file, the line and the cause.
PartsList read_parts(const std::string& path, const std::string& columns, const std::string& decimal);
