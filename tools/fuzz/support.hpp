#pragma once

#include <clkit/base/files.hpp>

#include <stdexcept>

namespace fuzz {

inline void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

inline std::string as_file(const std::string& path, const std::string& bytes) {
  clkit::write_file(path, bytes);
  return path;
}

}  // namespace fuzz
