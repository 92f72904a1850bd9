#include <clkit/array/operator.hpp>

#include <clkit/array/call_key.hpp>
#include <clkit/array/checks.hpp>

namespace clkit {
namespace {

std::string highest(ElementType type) {
  if (type.is_floating()) return "INFINITY";
  return concat(type.is_signed_integer() ? "" : "U", type.size == 4 ? "INT_MAX" : "LONG_MAX");
}

std::string lowest(ElementType type) {
  if (type.is_floating()) return "-INFINITY";
  return !type.is_signed_integer() ? "0" : type.size == 4 ? "INT_MIN" : "LONG_MIN";
}

}  // namespace

void detail::add_to(CallKey& key, const Operator& op) { key.add(op.kind_, op.expression_, op.identity_); }

ElementType Operator::working_type(ElementType type) const {
  return kind_ == Kind::sum && type.is_integer() ? detail::bits_of(type.size) : type;
}

Defines Operator::defines(ElementType type) const {
  const auto macros = [&](const std::string& expression, const std::string& identity) {
    if (trim(expression).empty() || trim(identity).empty()) {
      throw Error("an Operator needs an expression and its identity, as in Operator(\"a ^ b\", \"0\")",
                  CL_INVALID_VALUE);
    }
    return Defines{{"CLKIT_VALUE", type.name()},
                   {"CLKIT_VALUE_BYTES", type.size},
                   {"CLKIT_COMBINE(a, b)", expression},
                   {"CLKIT_IDENTITY", identity},
                   {"CLKIT_COMBINES_VECTORS", kind_ != Kind::text}};
  };
  const bool floating = type.is_floating();
  switch (kind_) {
    case Kind::sum: return macros("a + b", "0");
    case Kind::min: return macros(floating ? "a < b || a != a ? a : b" : "min(a, b)", highest(type));
    case Kind::max: return macros(floating ? "a > b || a != a ? a : b" : "max(a, b)", lowest(type));
    default: return macros(expression_, identity_);
  }
}

}  // namespace clkit
