#include <clkit/array/sequence.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

/// The output is never written: its dense layout puts the axes in C order.
Formula in_c_order(const Device& device, Expression in, const Shape& shape, ElementType type,
                   ElementType stored) {
  return {device,
          std::move(in),
          {RawBuffer(Buffer<uint8_t>()).as(type), Layout(shape)},
          stored.known() ? stored : type};
}

Grid grid_of(const Formula& formula) {
  return {formula.start(), simplified(formula.axes(), output_slot), {}, {}};
}

}  // namespace

Sequence::Sequence(const Device& device, Staging& staging, Expression in, const Shape& shape,
                   ElementType type, ElementType stored)
    : formula_(in_c_order(device, std::move(in), shape, type, stored)), grid_(grid_of(formula_)) {
  const std::vector<RawView>& arrays = formula_.arrays();
  is_dense_ =
      std::all_of(arrays.begin(), arrays.end(), [](const RawView& array) { return array.layout.is_dense(); });
  if (!is_dense_ && !grid_.is_one_launch()) {
    Expression dense = formula_.expression();
    for (Operand& operand : dense.operands) {
      if (operand.array)
        operand.array = RawView(staging.input(*operand.array), Layout(shape), operand.array->is_bfloat16);
    }
    formula_ = in_c_order(device, dense, shape, type, stored);
    is_dense_ = true;
  }
  if (is_dense_) grid_ = {formula_.start(), {}, {}, {}};
}

}  // namespace clkit::detail
