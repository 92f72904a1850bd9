// The little that the host reads of OpenCL C: comments, directives and include guards.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace clkit::detail {

/// The text with spaces for its comments, and carriage returns for each backslash that continues a line and
/// that line's end. So every letter keeps its place. `hide_literals` blanks what stands in quotes too.
std::string without_comments(const std::string& text, bool hide_literals);

/// A line as the preprocessor sees it: a backslash or a comment may carry it over several of the file's.
struct SourceLine {
  size_t number;  // of the first of them
  std::string text;
  std::string code;         // the text on one line, without its comments
  std::string directive{};  // "include" for `# include "x.h"`; empty for ordinary code
  std::string operand{};    // what follows the directive

  bool is_pragma_once() const;
  /// 1 for #if and its kin, -1 for #endif.
  int change_of_depth() const;
  /// The macro that a #define, #undef or #ifndef names.
  std::string macro() const;
};

SourceLine line_of(size_t number, const std::string& text, const std::string& code);
std::vector<SourceLine> lines_of(std::string text);

/// A file that is wholly inside `#ifndef X`, `#define X` ... `#endif` has these two lines as its guard.
struct IncludeGuard {
  std::string macro;  // empty if it has none
  size_t opening = 0, closing = 0;
};
IncludeGuard include_guard_of(const std::vector<SourceLine>& lines);

/// The macros that are defined at the present line whichever way the conditions go.
class CertainMacros {
 public:
  void follow(const SourceLine& line);
  bool has(const std::string& macro) const { return defined_.count(macro) && !ever_undefined_.count(macro); }

 private:
  std::set<std::string> defined_, ever_undefined_;
  std::vector<std::vector<std::string>> branches_;  // what each open #if has added
};

/// The identifier that starts at this place, or "".
std::string identifier_at(const std::string& code, size_t at);
/// The first place from `at` on that is not blank, or the end.
size_t skip_blanks(const std::string& code, size_t at);
/// Where the code next has this identifier, or npos.
size_t find_identifier(const std::string& code, const std::string& identifier, size_t from = 0);
std::vector<std::string> identifiers_in(const std::string& code);

inline bool mentions(const std::string& code, const std::string& identifier) {
  return find_identifier(code, identifier) != std::string::npos;
}

}  // namespace clkit::detail
