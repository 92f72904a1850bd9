#include <clkit/runtime/program/directives.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

namespace clkit::detail {
namespace {

constexpr size_t most_questions = 256;  // each is a compile

// The two operators of #if would not survive being expanded anywhere else, so they go under other names.
constexpr char has_include[] = "__has_include", disguised_has_include[] = "clkit_has_include",
               disguised_defined[] = "clkit_defined_";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string disguised(std::string code) {
  for (size_t at = 0; (at = find_identifier(code, "defined", at)) != std::string::npos; ++at) {
    const size_t start = skip_blanks(code, at + sizeof "defined" - 1);
    const bool in_brackets = code[start] == '(';
    const size_t name_at = skip_blanks(code, start + in_brackets);
    const std::string name = identifier_at(code, name_at);
    const size_t end = in_brackets ? skip_blanks(code, name_at + name.size()) + 1 : name_at + name.size();
    if (!name.empty()) code.replace(at, end - at, disguised_defined + name + " ");
  }
  return replaced(code, has_include, disguised_has_include);
}

}  // namespace

void Directives::follow(const SourceLine& line) {
  depth_ += line.change_of_depth();
  if (line.directive == "define") {
    definitions_.emplace(line.macro(), line.operand);
    macros_seek_files_ |= contains(line.operand, has_include);
    lines_ += replaced(line.code, has_include, disguised_has_include) + '\n';
  } else if (line.change_of_depth() != 0 || starts_with(line.directive, "el") || line.directive == "undef" ||
             (line.directive == "pragma" && ends_with(line.macro(), "_macro"))) {
    lines_ += line.code + '\n';
  }
}

std::optional<std::string> Directives::expand(const std::string& text, const std::string& preamble) {
  if (!answerer_ || ++questions_ > most_questions) {
    throw InputError(concat("a kernel file may have up to ", most_questions,
                            " includes that macros name, or that reach the including file"));
  }
  std::string program = concat(
      "#define CLKIT_QUOTE(text) #text\n#define CLKIT_ANSWER(text) CLKIT_QUOTE(text)\n", lines_, preamble,
      "\nconstant char clkit_answer[] = CLKIT_ANSWER((", disguised(text), "));\n#undef CLKIT_ANSWER\n");
  for (int open = 0; open < depth_; ++open) program += "#endif\n";
  const std::string answer =
      answerer_(program + "#ifdef CLKIT_ANSWER\nconstant char clkit_answer[] = \"\";\n#endif\n");
  if (answer.size() < 2) return std::nullopt;
  const std::string bare = trim(answer.substr(1, answer.size() - 2));
  return replaced(replaced(bare, disguised_has_include, has_include), disguised_defined, "defined ");
}

bool Directives::may_seek_file(const std::string& condition) const {
  if (!macros_seek_files_ && !contains(condition, has_include)) return false;
  std::set<std::string> seen;
  for (std::vector<std::string> texts = {condition}; !texts.empty();) {
    const std::vector<std::string> names = identifiers_in(disguised(texts.back()));
    texts.pop_back();
    for (const std::string& name : names) {
      if (starts_with(name, disguised_has_include)) return true;
      if (!seen.insert(name).second) continue;
      for (auto [each, end] = definitions_.equal_range(name); each != end; ++each)
        texts.push_back(each->second);
    }
  }
  return false;
}

}  // namespace clkit::detail
