// How the arguments of algorithms count in the key of a repeatable() call. Those of options take all the
// fields by structured binding, so that a new one cannot be forgotten.
#pragma once

#include <clkit/array/expression.hpp>
#include <clkit/runtime/queue/replay.hpp>

namespace clkit::detail {

inline void add_to(CallKey& key, const RawView& view) {
  key.add(view.buffer, view.is_bfloat16);
  key.add_list(view.shape().data(), view.rank());
  key.add_list(view.layout.strides.data(), view.layout.strides.size());
}

inline void add_to(CallKey& key, const Axes& axes) { key.add_list(axes.numbers.data(), axes.numbers.size()); }

inline void add_to(CallKey& key, const std::vector<Operand>& operands) {
  key.add(operands.size());
  for (const Operand& operand : operands) {
    key.add(operand.name, operand.array, operand.number_type);
    key.add_list(operand.number, operand.array ? 0 : std::size(operand.number));
  }
}

inline void add_to(CallKey& key, const Expression& expression) {
  key.add(expression.text, expression.functions, expression.operands);
}

}  // namespace clkit::detail
