#include "support.hpp"

#include <algorithm>
#include <limits>
#include <sstream>

using namespace clkit::legacy;

namespace {

template <class T>
std::vector<T> parse_values(const char* file) {
  std::istringstream text(clkit::read_text_file(file));
  if (text.peek() == '#')
    text.ignore(std::numeric_limits<std::streamsize>::max(), '\n');  // the writer's epsilon

  std::vector<T> values;
  while (!(text >> std::ws).eof()) {
    if (!(text >> values.emplace_back())) {
      throw clkit::InputError(
          clkit::concat(file, ": value ", values.size(), " is not a number of the type asked for"));
    }
  }
  return values;
}

template <class T>
shrBOOL read_values(const char* file, T** data, unsigned int* count, bool verbose) {
  return attempt(verbose, [&] {
    if (!file) throw clkit::InputError("the file's name is null");
    const std::vector<T> values = parse_values<T>(file);
    if (*data && *count != values.size()) {
      throw clkit::InputError(clkit::concat(file, ": it has ", values.size(), " values, not ", *count));
    }
    if (!*data && !(*data = static_cast<T*>(calloc(values.size() + 1, sizeof(T))))) throw std::bad_alloc();
    std::copy(values.begin(), values.end(), *data);
    *count = values.size();
  });
}

template <class T>
shrBOOL write_values(const char* file, const T* data, unsigned int count, double epsilon, bool verbose) {
  return attempt(verbose, [&] {
    if (!file) throw clkit::InputError("the file's name is null");
    std::ostringstream text;
    text << "# " << epsilon << '\n';
    text.precision(std::numeric_limits<T>::max_digits10);
    for (unsigned int i = 0; i < count; ++i) text << data[i] << ' ';
    clkit::write_file(file, text.str() + '\n');
  });
}

}  // namespace

unsigned char* shrLoadRawFile(const char* file, size_t size) {
  FILE* stream = file ? fopen(file, "rb") : nullptr;
  if (!stream) {
    shrLog(" Cannot open the file '%s'\n", file ? file : "(null)");
    return nullptr;
  }
  auto* data = static_cast<unsigned char*>(calloc(size, 1));
  if (data) shrLog(" Read '%s', %zu bytes\n", file, fread(data, 1, size, stream));
  fclose(stream);
  return data;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define DEFINE_READER(suffix, T)                                                               \
  shrBOOL shrReadFile##suffix(const char* file, T** data, unsigned int* count, bool verbose) { \
    return read_values(file, data, count, verbose);                                            \
  }

#define DEFINE_EXACT_WRITER(suffix, T)                                                              \
  shrBOOL shrWriteFile##suffix(const char* file, const T* data, unsigned int count, bool verbose) { \
    return write_values(file, data, count, 0, verbose);                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_READER(f, float)
DEFINE_READER(d, double)
DEFINE_READER(i, int)
DEFINE_READER(ui, unsigned int)
DEFINE_READER(b, char)
DEFINE_READER(ub, unsigned char)

DEFINE_EXACT_WRITER(i, int)
DEFINE_EXACT_WRITER(ui, unsigned int)
DEFINE_EXACT_WRITER(b, char)
DEFINE_EXACT_WRITER(ub, unsigned char)

shrBOOL shrWriteFilef(const char* file, const float* data, unsigned int count, float epsilon, bool verbose) {
  return write_values(file, data, count, epsilon, verbose);
}

shrBOOL shrWriteFiled(const char* file, const double* data, unsigned int count, double epsilon,
                      bool verbose) {
  return write_values(file, data, count, epsilon, verbose);
}
