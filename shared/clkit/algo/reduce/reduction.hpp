// What reduce and argmin share.
#pragma once

#include <clkit/array/formula.hpp>
#include <clkit/array/operator.hpp>

namespace clkit::detail {

struct Reduction {
  /// Combines values of this type. With an encoding they are keys with positions, and the result is the
  /// position of the least key.
  Event run(const Queue& queue, const Operator& op, ElementType type,
            std::optional<Encoding> encoding = {}) const;

  Expression in;
  RawView result;  // has the shape of `in`, with a stride of 0 along the axes that are combined
};

/// `in` has this shape, and `result`, called `name`, all but these axes. Nothing if that is empty.
std::optional<Reduction> checked_reduction(Checks checks, const Expression& in, const Shape& shape,
                                           const std::vector<size_t>& axes, const char* name,
                                           const RawView& result);

}  // namespace clkit::detail
