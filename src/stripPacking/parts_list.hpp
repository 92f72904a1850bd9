#pragma once

#include "job.hpp"

/// Reads rows of name, width, height and count. `decimal` is "point", "comma", or "" to take it from
/// the file. Every failure is an InputError that names the file, the line and the cause.
std::vector<Part> read_parts(const std::string& path, const std::string& decimal);
