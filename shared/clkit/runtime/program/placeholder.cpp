#include <clkit/runtime/program/placeholder.hpp>

#include <clkit/base/text.hpp>

#include <regex.h>

namespace clkit::detail {
namespace {

const char* const placeholder = "clkit_placeholder";

}  // namespace

bool needs_placeholders(const std::string& log) {
  return contains(log, "ptxas") && contains(log, "Parsing error near '}'");
}

std::string with_placeholders(const std::string& text) {
  const char* const space = "[[:space:]]";
  const char* const name = "[[:alnum:]_]+";
  const std::string attributes = concat("(", space, "+", name, " ?\\([^;{]*\\))*", space, "+");
  const std::string pattern =
      concat("kernel", attributes, "void", attributes, name, space, "*\\(", space, "*(void|)", space, "*\\)");
  regex_t head;
  if (regcomp(&head, pattern.c_str(), REG_EXTENDED) != 0) throw std::bad_alloc();

  std::string edited;
  const char* rest = text.c_str();
  for (regmatch_t parts[4]; regexec(&head, rest, 4, parts, 0) == 0; rest += parts[3].rm_eo)
    edited.append(rest, parts[3].rm_so).append("int ").append(placeholder);
  regfree(&head);
  return edited + rest;
}

void hide_placeholder(cl_kernel kernel, std::vector<Parameter>& signature) {
  if (signature.size() != 1 || signature[0].name != placeholder) return;
  signature.clear();
  const cl_int unused = 0;
  check(clSetKernelArg(kernel, 0, sizeof unused, &unused), "set a kernel's placeholder");
}

}  // namespace clkit::detail
