#include <clkit/runtime/program/source_lines.hpp>

#include <clkit/base/text.hpp>

#include <algorithm>
#include <cctype>

namespace clkit::detail {
namespace {

bool in_identifier(unsigned char letter) { return std::isalnum(letter) || letter == '_'; }

std::string leading_identifier(const std::string& text) {
  return {text.begin(), std::find_if_not(text.begin(), text.end(), in_identifier)};
}

// Code that is pasted from a web page has no-break spaces, which look right and do not compile.
std::string with_plain_spaces(std::string line) {
  const size_t first_string = line.find('"');
  for (size_t at = 0; (at = line.find("\xC2\xA0", at)) < first_string;) line.replace(at, 2, "  ");
  return line;
}

/// Takes the comments out of one line after the other.
class CommentStripper {
 public:
  bool in_block_comment() const { return in_block_; }

  std::string strip(const std::string& line) {
    std::string code;
    for (size_t i = 0; i < line.size() && !in_line_comment_; ++i) {
      const auto at = [&](const char* pair) { return line[i] == pair[0] && line[i + 1] == pair[1]; };
      if (quote_) {
        code += line[i];
        if (line[i] == quote_) quote_ = 0;
        if (line[i] == '\\' && i + 1 < line.size()) code += line[++i];
      } else if (at(in_block_ ? "*/" : "/*")) {
        in_block_ = !in_block_;
        code += ' ';
        ++i;
      } else if (!in_block_) {
        in_line_comment_ = at("//");
        if (line[i] == '"' || line[i] == '\'') quote_ = line[i];
        if (!in_line_comment_) code += line[i];
      }
    }
    return trim(code);
  }

  /// For the end of a line that no backslash continues.
  void end_line() {
    in_line_comment_ = false;
    quote_ = 0;
  }

 private:
  bool in_block_ = false, in_line_comment_ = false;
  char quote_ = 0;
};

int change_of_depth(const SourceLine& line) {
  return starts_with(line.directive, "if") ? 1 : line.directive == "endif" ? -1 : 0;
}

bool starts_other_branch(const SourceLine& line) { return starts_with(line.directive, "el"); }

}  // namespace

std::string SourceLine::macro() const { return leading_identifier(operand); }

std::vector<SourceLine> lines_of(const std::string& text) {
  std::vector<SourceLine> lines;
  CommentStripper comments;
  bool continued = false;
  for (size_t start = 0, end; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    SourceLine& line = lines.emplace_back();
    line.text = with_plain_spaces(text.substr(start, end - start));
    line.code = comments.strip(line.text);
    line.ends_in_comment = comments.in_block_comment();
    line.is_spliced = ends_with(trim(line.text), "\\");  // compilers forgive blanks after it
    if (!line.is_spliced) comments.end_line();

    if (!continued && starts_with(line.code, "#")) {
      const std::string rest = trim(line.code.substr(1));
      line.directive = leading_identifier(rest);
      line.operand = trim(rest.substr(line.directive.size()));
    }
    // A comment is one space, however many lines it spans.
    continued = line.ends_in_comment ? continued || !line.code.empty() : line.is_spliced;
  }
  return lines;
}

IncludeGuard include_guard_of(const std::vector<SourceLine>& lines) {
  std::vector<const SourceLine*> code;
  for (const SourceLine& line : lines) {
    if (!line.code.empty()) code.push_back(&line);
  }
  if (code.size() < 3 || code[0]->directive != "ifndef" || code[1]->directive != "define" ||
      code[0]->macro() != code[1]->macro()) {
    return {};
  }
  int depth = 0;
  for (const SourceLine* line : code) {
    depth += change_of_depth(*line);
    if (depth == 1 && starts_other_branch(*line)) break;
    if (depth == 0) return line == code.back() ? IncludeGuard{code[0], line} : IncludeGuard{};
  }
  return {};
}

void CertainMacros::follow(const SourceLine& line) {
  if (line.directive == "define") define(line.macro());
  if (line.directive == "undef") ever_undefined_.insert(line.macro());
  if ((change_of_depth(line) < 0 || starts_other_branch(line)) && !branches_.empty()) {
    for (const std::string& macro : branches_.back()) defined_.erase(macro);
    branches_.pop_back();
  }
  if (change_of_depth(line) > 0 || starts_other_branch(line)) branches_.emplace_back();
}

void CertainMacros::define(const std::string& macro) {
  if (defined_.insert(macro).second && !branches_.empty()) branches_.back().push_back(macro);
}

bool mentions(const std::string& code, const std::string& identifier) {
  for (size_t at = 0; (at = code.find(identifier, at)) != std::string::npos; ++at) {
    if ((at == 0 || !in_identifier(code[at - 1])) && !in_identifier(code[at + identifier.size()]))
      return true;
  }
  return false;
}

ElementType see_through_typedef(const std::string& code, const std::string& name) {
  std::set<std::string> meanings;
  for (size_t start = 0, end; (start = code.find("typedef", start)) != std::string::npos; start = end) {
    end = code.find(';', start);
    const std::vector<std::string> words = split(code.substr(start, end - start), " \t\n");
    if (words.size() < 3 || words.back() != name) continue;
    meanings.insert(join(std::vector<std::string>(words.begin() + 1, words.end() - 1), " "));
  }
  return meanings.size() == 1 ? ElementType::named(*meanings.begin()) : ElementType{};
}

}  // namespace clkit::detail
