#include <clkit/array/mistakes.hpp>

#include <clkit/array/formula.hpp>

#include <cstdio>

namespace clkit::detail {

void look_for_mistake(const Device& device, const Expression& expression, unsigned components,
                      const std::string& output) {
  const std::string text = join(split(expression.text, "\r\n"), " ");
  std::string source =
      "#pragma clang diagnostic error \"-Wimplicit-function-declaration\"\nvoid clkit_formula(";
  for (const Operand& operand : expression.operands)
    source += concat(type_in_text(operand), " ", operand.name, ", ");
  source += uses_index(expression) ? "ulong i) {" : "ulong clkit_index) {";
  source += components == 0
                ? concat("{\n", text, "\n; }}\n")
                : concat("enum { clkit_components = vec_step((\n", text,
                         "\n)) };\n_Static_assert(clkit_components == ", components, ", \"\"); }\n");
  constexpr size_t text_line = 3, assertion_line = 5;

  Defines defines;
  if (!expression.functions.empty()) defines.emplace_back("#include", expression.functions);
  try {
    Program::from_source(device, source, defines);
  } catch (const Error& failure) {
    const auto refuse = [&](const auto&... parts) { throw Error(concat(parts...), failure.code()); };
    for (const std::string& remark : split(failure.what(), "\n")) {
      size_t line = 0, column = 0;
      int cause = 0;
      std::sscanf(remark.c_str(), "<text>:%zu:%zu: error: %n", &line, &column, &cause);
      if (cause == 0 && contains(remark, ": error: ")) throw;  // it is in the file of functions
      if (cause == 0) continue;
      if (line == assertion_line) {
        refuse("the expression \"", text, "\" cannot give ",
               output.empty() ? "a real number" : "the output's " + output,
               ": its value has another number of components");
      }
      if (line < text_line) refuse("an operand of \"", text, "\" cannot be declared: ", remark.substr(cause));
      if (line > text_line) column = text.size() + 1;  // the text stops too soon
      refuse("the expression has a mistake at column ", column, ": ", remark.substr(cause), "\n  ", text,
             "\n  ", std::string(column - 1, ' '), "^");
    }
  }
}

}  // namespace clkit::detail
