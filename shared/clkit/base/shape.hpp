#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clkit {

/// The lengths of an array's axes, outermost first, as in NumPy.
using Shape = std::vector<size_t>;

/// The product of the lengths. Throws InputError if it overflows.
size_t element_count(const Shape& shape);

/// "2x3x4", or "scalar" for no axes.
std::string describe(const Shape& shape);

/// The strides, in elements, of a C-ordered array.
std::vector<size_t> dense_strides(const Shape& shape);

/// The shape that NumPy's broadcasting gives. Throws InputError if the two do not fit.
Shape broadcast(const Shape& a, const Shape& b);

constexpr size_t divide_up(size_t count, size_t step) { return count / step + (count % step != 0); }
constexpr size_t round_up(size_t count, size_t step) { return divide_up(count, step) * step; }

}  // namespace clkit
