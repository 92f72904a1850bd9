#pragma once

#include <clkit/array/view.hpp>

#include <cstring>
#include <optional>

namespace clkit {

/// A name in an Expression, and the array or the number that it stands for.
struct Operand {
  Operand(std::string called, RawView view) : name(std::move(called)), array(std::move(view)) {}
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || (element_type<T>.width > 1)>>
  Operand(std::string called, T value) : name(std::move(called)), number_type(element_type<T>) {
    static_assert(element_type<T>.known() && sizeof(T) <= sizeof number, "a number has up to 16 bytes");
    std::memcpy(number, &value, sizeof value);
  }

  std::string name;
  std::optional<RawView> array;
  ElementType number_type;
  uint64_t number[2] = {};
};

/// An array whose elements are computed as an algorithm reads them, by OpenCL C text:
///
///     Expression("a * x + tanh(y)", {{"a", 2.0f}, {"x", matrix}, {"y", row}})
///
/// The arrays are broadcast together, as in NumPy. Their half and bfloat16 arrive as float, and `i` is
/// the element's index in C order. Each text is compiled once: numbers, sizes and buffers are arguments.
/// The text may call the functions of `file`, a .cl file of the project.
struct Expression {
  Expression(std::string formula, std::vector<Operand> named, std::string file = "")
      : text(std::move(formula)), operands(std::move(named)), functions(std::move(file)) {}

  /// An array is the expression of itself.
  Expression(const RawView& array) : Expression("in", {{"in", array}}) {}
  template <class T>
  Expression(const View<T>& array) : Expression(RawView(array)) {}
  template <class T>
  Expression(const Buffer<T>& array) : Expression(RawView(array)) {}

  /// The array, if that is all that this is.
  const RawView* as_array() const {
    return operands.size() == 1 && text == operands[0].name && operands[0].array ? &*operands[0].array
                                                                                 : nullptr;
  }

  std::string text;
  std::vector<Operand> operands;
  std::string functions;
};

}  // namespace clkit
