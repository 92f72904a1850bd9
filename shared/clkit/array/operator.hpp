#pragma once

#include <clkit/runtime/program.hpp>

namespace clkit {

class Operator;
namespace detail {
class CallKey;
void add_to(CallKey& key, const Operator& op);
}  // namespace detail

/// How reduce and the scans combine two values.
class Operator {
 public:
  /// Integers wrap around.
  static Operator sum() { return Operator(Kind::sum); }
  /// A NaN among the values makes the result NaN.
  static Operator min() { return Operator(Kind::min); }
  static Operator max() { return Operator(Kind::max); }

  /// An OpenCL C expression in `a` and `b`, and the value that leaves any other unchanged:
  /// Operator("a ^ b", "0"). It must be associative, and for reduce commutative too.
  Operator(std::string expression, std::string identity)
      : kind_(Kind::text), expression_(std::move(expression)), identity_(std::move(identity)) {}

  /// The type that kernels compute in: a signed sum is done unsigned, where overflow is defined.
  ElementType working_type(ElementType type) const;
  /// The macros that <clkit/cl/group.h> reads, for a kernel of your own.
  Defines defines(ElementType type) const;

 private:
  friend void detail::add_to(detail::CallKey& key, const Operator& op);

  enum class Kind { sum, min, max, text };

  explicit Operator(Kind kind) : kind_(kind) {}

  Kind kind_;
  std::string expression_, identity_;
};

}  // namespace clkit
