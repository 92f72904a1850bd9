#include <clkit/runtime/debug/mode.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

namespace clkit::detail {
namespace {

enum class Mode { off, on, gdb };

#ifdef CLKIT_DEBUG
constexpr Mode mode_of_build = Mode::on;
#else
constexpr Mode mode_of_build = Mode::off;
#endif

Mode read_mode() {
  const std::string word = lowercase(environment("CLKIT_DEBUG"));
  if (word.empty()) return mode_of_build;
  if (word == "off" || word == "0") return Mode::off;
  if (word == "on" || word == "1") return Mode::on;
  if (word == "gdb") return Mode::gdb;
  throw InputError(concat("CLKIT_DEBUG=", word, " is not one of on, off and gdb"));
}

Mode mode() {
  static const Mode chosen = read_mode();
  return chosen;
}

}  // namespace

bool debugging() { return mode() != Mode::off; }

bool debugging_in_gdb() { return mode() == Mode::gdb; }

}  // namespace clkit::detail
