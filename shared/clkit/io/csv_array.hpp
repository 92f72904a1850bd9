// Arrays as tables of numbers.
#pragma once

#include <clkit/base/element.hpp>
#include <clkit/io/npy_header.hpp>

namespace clkit::detail {

/// Reads the whole table. `choices` is what follows the colon in "table.csv:2-4,from=3".
StoredArray read_csv_array(const std::string& path, const std::string& choices, size_t axes);

/// The last axis runs along each row, and a blank row parts the planes.
void write_csv_array(const std::string& path, char separator, const Shape& shape, ElementType type,
                     const void* values);

}  // namespace clkit::detail
