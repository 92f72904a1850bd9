#include <clkit/base/text.hpp>

#include <cctype>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <set>

namespace clkit {

std::string format(const char* pattern, ...) {
  va_list arguments, again;
  va_start(arguments, pattern);
  va_copy(again, arguments);
  std::string text(std::vsnprintf(nullptr, 0, pattern, arguments), '\0');
  std::vsnprintf(text.data(), text.size() + 1, pattern, again);
  va_end(again);
  va_end(arguments);
  return text;
}

std::vector<std::string> split(const std::string& text, const char* separators) {
  std::vector<std::string> pieces;
  size_t start = text.find_first_not_of(separators);
  while (start != std::string::npos) {
    const size_t end = text.find_first_of(separators, start);
    pieces.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::string trim(const std::string& text) {
  const char* blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowercase(std::string text) {
  for (char& letter : text) letter = std::tolower(static_cast<unsigned char>(letter));
  return text;
}

bool starts_with(const std::string& text, const std::string& prefix) {
  return text.compare(0, prefix.size(), prefix) == 0;
}

bool ends_with(const std::string& text, const std::string& suffix) {
  return text.size() >= suffix.size() &&
         text.compare(text.size() - suffix.size(), suffix.size(), suffix) == 0;
}

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::string describe_bytes(uint64_t bytes) {
  const char* units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double amount = bytes;
  size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  return format("%.4g %s", amount, units[unit]);
}

std::string describe_seconds(double seconds) {
  if (seconds < 1e-3) return format("%.4g us", seconds * 1e6);
  return seconds < 1 ? format("%.4g ms", seconds * 1e3) : format("%.4g s", seconds);
}

std::string describe_rate(double per_second, const std::string& unit) {
  const char* prefixes[] = {"", "k", "M", "G", "T", "P"};
  size_t prefix = 0;
  for (; per_second >= 999.5 && prefix + 1 < std::size(prefixes); ++prefix) per_second /= 1000;
  const bool spelled_out = prefix > 0 && std::islower(static_cast<unsigned char>(unit[0]));
  return format("%.3g %s%s%s", per_second, prefixes[prefix], spelled_out ? " " : "", unit.c_str());
}

std::string csv_cell(const std::string& text) {
  const bool like_formula = !text.empty() && std::strchr("=+-@\t\r", text[0]);
  std::string cell = like_formula ? "'" : "";
  for (char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

uint64_t hash_text(const std::string& text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

void notice(const std::string& message) {
  static std::mutex mutex;
  static std::set<std::string> said;
  const std::lock_guard<std::mutex> lock(mutex);
  if (!said.insert(message).second) return;
  std::fflush(stdout);
  std::fprintf(stderr, "clkit: %s\n", message.c_str());
}

}  // namespace clkit
