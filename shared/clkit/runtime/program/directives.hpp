#pragma once

#include <clkit/runtime/program/source_lines.hpp>

#include <functional>
#include <map>
#include <optional>

namespace clkit::detail {

/// Has the device's compiler read a program, and returns the program's `constant char clkit_answer[]`.
using Answerer = std::function<std::string(const std::string& program)>;

/// The directives of a source so far. The host evaluates none, since only the device's compiler knows
/// its own macros. Where a file's name depends on them, that compiler is shown these lines and asked.
class Directives {
 public:
  explicit Directives(Answerer answerer) : answerer_(std::move(answerer)) {}

  void follow(const SourceLine& line);
  /// How many conditions are open.
  int depth() const { return depth_; }

  /// What the macros make of `text` at this point, or nothing if the conditions skip it. `preamble` is
  /// more directives, for this question alone.
  std::optional<std::string> expand(const std::string& text, const std::string& preamble);

  /// Whether an #if's condition may come to a __has_include once its macros are expanded.
  bool may_seek_file(const std::string& condition) const;

 private:
  Answerer answerer_;
  std::string lines_;
  std::multimap<std::string, std::string> definitions_;
  bool macros_seek_files_ = false;
  int depth_ = 0;
  size_t questions_ = 0;
};

}  // namespace clkit::detail
