#include "support.hpp"

#include <cfloat>
#include <climits>

using namespace clkit::legacy;

namespace {

using Options = std::map<std::string, std::string>;

Options parse(int argc, const char** argv) {
  Options options;
  for (int i = 1; argv && i < argc; ++i) {
    if (argv[i][0] != '-') continue;
    const std::string word = argv[i] + (argv[i][1] == '-' ? 2 : 1);
    const size_t equals = word.find('=');
    options[word.substr(0, equals)] = equals == std::string::npos ? "FLAG" : word.substr(equals + 1);
  }
  return options;
}

/// Null if the option is absent. Programs pass anything as argv after their first call.
const char* find_value(int argc, const char** argv, const char* name) {
  static const Options& options = *new Options(parse(argc, argv));
  const auto found = options.find(name);
  return found == options.end() ? nullptr : found->second.c_str();
}

/// `convert` is like strtod. The value changes only if all of the text is a number from low to high.
template <class T, class Convert>
shrBOOL read_number(const char* text, const Convert& convert, double low, double high, T* value) {
  if (!text || !*text) return shrFALSE;
  char* end = nullptr;
  const auto number = convert(text, &end);
  if (*end || !(number >= low && number <= high)) return shrFALSE;
  *value = static_cast<T>(number);
  return shrTRUE;
}

long long decimal(const char* text, char** end) { return strtoll(text, end, 10); }

}  // namespace

shrBOOL shrCheckCmdLineFlag(int argc, const char** argv, const char* name) {
  return to_bool(find_value(argc, argv, name));
}

shrBOOL shrGetCmdLineArgumenti(int argc, const char** argv, const char* name, int* value) {
  return read_number(find_value(argc, argv, name), decimal, INT_MIN, INT_MAX, value);
}

shrBOOL shrGetCmdLineArgumentu(int argc, const char** argv, const char* name, unsigned int* value) {
  return read_number(find_value(argc, argv, name), decimal, INT_MIN, UINT_MAX, value);
}

shrBOOL shrGetCmdLineArgumentf(int argc, const char** argv, const char* name, float* value) {
  return read_number(find_value(argc, argv, name), strtof, -FLT_MAX, FLT_MAX, value);
}

shrBOOL shrGetCmdLineArgumentstr(int argc, const char** argv, const char* name, char** value) {
  const char* text = find_value(argc, argv, name);
  *value = text ? allocated_copy(text) : nullptr;
  return to_bool(text);
}

shrBOOL shrGetCmdLineArgumentListstr(int argc, const char** argv, const char* name, char** values,
                                     unsigned int* count) {
  const char* text = find_value(argc, argv, name);
  *count = 0;
  for (const std::string& part : clkit::split(text ? text : "", ","))
    values[(*count)++] = allocated_copy(part);
  return to_bool(text);
}
