#include <clkit/runtime/placeholder.hpp>

#include <clkit/base/text.hpp>

#include <regex>

namespace clkit::detail {
namespace {

const char* const placeholder = "clkit_placeholder";

}  // namespace

bool needs_placeholders(const std::string& log) {
  return contains(log, "ptxas") && contains(log, "Parsing error near '}'");
}

std::string with_placeholders(const std::string& text) {
  // The bounds keep the matcher's recursion shallow.
  const char* const gap = R"(\s{0,80})";
  const char* const attributes = R"((?:\s{1,80}\w{1,80} ?\([^;{]{1,200}?\)){0,3}\s{1,80})";
  const std::regex head(concat(R"((\b(?:__)?kernel)", attributes, "void", attributes, R"(\w{1,200})", gap,
                               R"(\()", gap, ")(?:void)?(", gap, R"(\)))"));
  return std::regex_replace(text, head, concat("$1int ", placeholder, "$2"));
}

void hide_placeholder(cl_kernel kernel, std::vector<Parameter>& signature) {
  if (signature.size() == 1 && signature[0].name == placeholder) signature.clear();
  // A signature that was saved with a binary has lost its placeholder already.
  if (!signature.empty() || query_value<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS) == 0) return;
  const cl_int unused = 0;
  check(clSetKernelArg(kernel, 0, sizeof unused, &unused), "set a kernel's placeholder");
}

}  // namespace clkit::detail
