// Element by element, from any layouts to any other.
#pragma once

#include <clkit/array/expression.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

/// Writes the expression to `out`, converted to its type as by a cast. The expression's arrays are broadcast
/// to out's shape; a Buffer need only have as many elements as the expression. `out` may be the very same
/// view as one of them, but must not overlap them in any other way.
Event map(const Queue& queue, const Expression& expression, const RawView& out);

/// Writes several arrays in one pass. The text is statements, which assign to the outputs by their names:
///
///     map(queue, {"r = hypot(x, y); angle = atan2(y, x);", {{"x", x}, {"y", y}}}, {{"r", r}, {"angle", a}});
///
/// An output starts with its present value. Inputs and outputs together may be up to 8 arrays.
Event map(const Queue& queue, const Expression& statements, const std::vector<Operand>& outputs);

/// map for one array. Between arrays of one type, which may be any, the bits arrive unchanged.
Event copy(const Queue& queue, const RawView& from, const RawView& to);

namespace detail {

/// map, for an algorithm that gives its own names to the call and the output.
Event map_as(const char* algorithm, const Queue& queue, const Expression& expression, const char* name,
             const RawView& out);
/// Says, step by step, how that arrives at its kernel, its group size and its grid.
std::string explain_map(const char* algorithm, const Device& device, const Expression& expression,
                        const char* name, const RawView& out);

}  // namespace detail
}  // namespace clkit
