// The little that the host reads of OpenCL C: comments, directives, include guards and typedefs.
#pragma once

#include <clkit/base/element.hpp>

#include <set>
#include <string>
#include <vector>

namespace clkit::detail {

struct SourceLine {
  std::string text;
  std::string code;       // the text without its comments
  std::string directive;  // "include" for `# include "x.h"`; empty for ordinary code
  std::string operand;    // what follows the directive
  bool ends_in_comment;
  bool is_spliced;  // ends with a backslash

  bool is_pragma_once() const { return directive == "pragma" && operand == "once"; }
  /// The macro that a #define, #undef or #ifndef names.
  std::string macro() const;
};

std::vector<SourceLine> lines_of(const std::string& text);

/// A file that is wholly inside `#ifndef X`, `#define X` ... `#endif` has these two lines as its guard.
struct IncludeGuard {
  const SourceLine *opening = nullptr, *closing = nullptr;
};
IncludeGuard include_guard_of(const std::vector<SourceLine>& lines);

/// The macros that are defined at the present line whichever way the conditions go.
class CertainMacros {
 public:
  void follow(const SourceLine& line);
  void define(const std::string& macro);
  bool has(const std::string& macro) const { return defined_.count(macro) && !ever_undefined_.count(macro); }

 private:
  std::set<std::string> defined_, ever_undefined_;
  std::vector<std::vector<std::string>> branches_;  // what each open #if has added
};

/// Whether the code has this identifier.
bool mentions(const std::string& code, const std::string& identifier);

/// The type that `name` stands for, if the code's typedefs of it agree on a built-in type.
ElementType see_through_typedef(const std::string& code, const std::string& name);

}  // namespace clkit::detail
