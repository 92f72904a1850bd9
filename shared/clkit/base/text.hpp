#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace clkit {

/// printf into a string.
std::string format(const char* pattern, ...) __attribute__((format(printf, 1, 2)));

template <class T>
std::string to_text(const T& value) {
  if constexpr (std::is_same_v<T, char>) {
    return std::string(1, value);
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return format("%.9g", static_cast<double>(value));
  } else {
    return std::string(value);
  }
}

/// Strings and numbers, one after the other: concat("n = ", 3).
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  ((text += to_text(parts)), ...);
  return text;
}

template <class Container>
std::string join(const Container& items, const char* separator = ", ") {
  std::string text;
  const char* between = "";
  for (const auto& item : items) {
    text += between + to_text(item);
    between = separator;
  }
  return text;
}

/// The non-empty pieces between any of the separator characters.
std::vector<std::string> split(const std::string& text, const char* separators);
std::string trim(const std::string& text);
std::string lowercase(std::string text);
bool starts_with(const std::string& text, const std::string& prefix);
bool ends_with(const std::string& text, const std::string& suffix);
bool contains(const std::string& text, const std::string& part);

/// "48 KiB", "1.5 GiB".
std::string describe_bytes(uint64_t bytes);
/// "12.3 us", "4.56 ms".
std::string describe_seconds(double seconds);
/// describe_rate(2.5e12, "B/s") is "2.5 TB/s".
std::string describe_rate(double per_second, const std::string& unit);

/// A CSV cell that a spreadsheet reads back as this text, and never as a formula.
std::string csv_cell(const std::string& text);

/// 64-bit FNV-1a, for naming cache entries.
uint64_t hash_text(const std::string& text);

/// Prints "clkit: message" to stderr, the first time that this process meets the message.
void notice(const std::string& message);

}  // namespace clkit
