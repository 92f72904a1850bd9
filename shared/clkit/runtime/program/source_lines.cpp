#include <clkit/runtime/program/source_lines.hpp>

#include <clkit/base/text.hpp>

#include <algorithm>
#include <cctype>

namespace clkit::detail {
namespace {

bool in_identifier(unsigned char letter) { return std::isalnum(letter) || letter == '_'; }

std::string with_splices_marked(std::string text) {
  for (size_t at = 0; (at = text.find('\\', at)) != std::string::npos; ++at) {
    const size_t end = text.find_first_not_of(" \t", at + 1);  // compilers forgive blanks after it
    if (end != std::string::npos && text[end] == '\n') std::fill(&text[at], &text[end + 1], '\r');
  }
  return text;
}

bool starts_other_branch(const SourceLine& line) { return starts_with(line.directive, "el"); }

/// X for `#ifndef X` and for `#if !defined(X)`.
std::string macro_that_must_be_new(const SourceLine& line) {
  if (line.directive == "ifndef") return line.macro();
  const std::vector<std::string> words = identifiers_in(line.operand);
  if (line.directive != "if" || words.size() != 2) return "";
  return join(split(line.operand, " \t()"), "") == "!defined" + words[1] ? words[1] : "";
}

}  // namespace

std::string without_comments(const std::string& text, bool hide_literals) {
  std::string code = with_splices_marked(text);
  const size_t size = code.size();
  const auto next = [&](size_t at) { return std::min(code.find_first_not_of('\r', at + 1), size); };
  const auto blank = [&](size_t start, size_t end) { std::fill(&code[start], &code[end], ' '); };

  for (size_t at = 0, end; at < size; at = end) {
    end = next(at);
    if (code[at] == '/' && code[end] == '/') {
      blank(at, end = std::min(code.find('\n', at), size));
    } else if (code[at] == '/' && code[end] == '*') {
      for (end = next(end); end < size && (code[end] != '*' || code[next(end)] != '/');) end = next(end);
      blank(at, end = next(next(end)));
    } else if (code[at] == '"' || code[at] == '\'') {
      for (; end < size && code[end] != code[at] && code[end] != '\n'; end = next(end)) {
        if (code[end] == '\\' && code[next(end)] != '\n') end = next(end);
      }
      if (hide_literals) blank(at + 1, end);
      end = next(end);
    }
  }
  return code;
}

bool SourceLine::is_pragma_once() const {
  return (directive == "pragma" && macro() == "once") ||
         (starts_with(code, "_Pragma") && join(split(code, " \t"), "") == "_Pragma(\"once\")");
}

int SourceLine::change_of_depth() const {
  return directive == "if" || directive == "ifdef" || directive == "ifndef" ? 1
         : directive == "endif"                                             ? -1
                                                                            : 0;
}

std::string SourceLine::macro() const { return identifier_at(operand, 0); }

SourceLine line_of(size_t number, const std::string& text, const std::string& code) {
  SourceLine line{number, text, code};
  line.code.erase(std::remove(line.code.begin(), line.code.end(), '\r'), line.code.end());
  line.code = trim(line.code.substr(skip_blanks(line.code, 0)));
  if (!starts_with(line.code, "#") && !starts_with(line.code, "%:")) return line;

  const size_t start = skip_blanks(line.code, line.code[0] == '#' ? 1 : 2);
  line.directive = identifier_at(line.code, start);
  line.operand = trim(line.code.substr(start + line.directive.size()));
  return line;
}

std::vector<SourceLine> lines_of(std::string text) {
  // Code that is pasted from a web page has no-break spaces, which look right and do not compile.
  const std::string bare = without_comments(text, /*hide_literals*/ true);
  for (size_t at = 0; (at = bare.find("\xC2\xA0", at)) != std::string::npos; ++at) text.replace(at, 2, "  ");

  const std::string code = without_comments(text, /*hide_literals*/ false);
  std::vector<SourceLine> lines;
  for (size_t start = 0, end, number = 1; start < text.size(); start = end + 1) {
    end = std::min(code.find('\n', start), code.size());
    lines.push_back(line_of(number, text.substr(start, end - start), code.substr(start, end - start)));
    number += 1 + std::count(&text[start], &text[end], '\n');
  }
  return lines;
}

IncludeGuard include_guard_of(const std::vector<SourceLine>& lines) {
  std::vector<size_t> code;
  for (size_t index = 0; index < lines.size(); ++index) {
    if (!lines[index].code.empty() && !lines[index].is_pragma_once()) code.push_back(index);
  }
  if (code.size() < 3 || lines[code[1]].directive != "define") return {};
  const std::string macro = macro_that_must_be_new(lines[code[0]]);
  if (macro != lines[code[1]].macro()) return {};

  int depth = 0;
  for (size_t index : code) {
    depth += lines[index].change_of_depth();
    if (depth == 1 && starts_other_branch(lines[index])) break;
    if (depth == 0) return index == code.back() ? IncludeGuard{macro, code[0], index} : IncludeGuard{};
  }
  return {};
}

void CertainMacros::follow(const SourceLine& line) {
  if (line.directive == "define" && defined_.insert(line.macro()).second && !branches_.empty())
    branches_.back().push_back(line.macro());
  if (line.directive == "undef" || mentions(line.code, "pop_macro")) {
    for (const std::string& macro : identifiers_in(line.code)) ever_undefined_.insert(macro);
  }
  if ((line.change_of_depth() < 0 || starts_other_branch(line)) && !branches_.empty()) {
    for (const std::string& macro : branches_.back()) defined_.erase(macro);
    branches_.pop_back();
  }
  if (line.change_of_depth() > 0 || starts_other_branch(line)) branches_.emplace_back();
}

std::string identifier_at(const std::string& code, size_t at) {
  const auto start = code.begin() + std::min(at, code.size());
  return {start, std::find_if_not(start, code.end(), in_identifier)};
}

size_t skip_blanks(const std::string& code, size_t at) {
  return std::min(code.find_first_not_of(" \t\f\v\r\n", at), code.size());
}

size_t find_identifier(const std::string& code, const std::string& identifier, size_t from) {
  for (size_t at = from; (at = code.find(identifier, at)) != std::string::npos; ++at) {
    if ((at == 0 || !in_identifier(code[at - 1])) && !in_identifier(code[at + identifier.size()])) return at;
  }
  return std::string::npos;
}

std::vector<std::string> identifiers_in(const std::string& code) {
  std::vector<std::string> identifiers;
  for (size_t at = 0; at < code.size(); ++at) {
    if (in_identifier(code[at])) at += identifiers.emplace_back(identifier_at(code, at)).size();
  }
  return identifiers;
}

}  // namespace clkit::detail
