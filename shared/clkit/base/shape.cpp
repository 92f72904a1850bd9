#include <clkit/base/shape.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>

namespace clkit {

size_t element_count(const Shape& shape) {
  if (std::count(shape.begin(), shape.end(), 0) > 0) return 0;
  size_t count = 1;
  for (size_t length : shape) {
    if (__builtin_mul_overflow(count, length, &count)) {
      throw InputError(
          concat("an array of ", describe(shape), " has more elements than this host can count"));
    }
  }
  return count;
}

std::string describe(const Shape& shape) { return shape.empty() ? "scalar" : join(shape, "x"); }

std::vector<size_t> dense_strides(const Shape& shape) {
  std::vector<size_t> strides(shape.size());
  size_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return strides;
}

Shape broadcast(const Shape& a, const Shape& b) {
  const Shape& shorter = a.size() < b.size() ? a : b;
  Shape result = a.size() < b.size() ? b : a;
  const size_t lead = result.size() - shorter.size();
  for (size_t axis = 0; axis < shorter.size(); ++axis) {
    size_t& length = result[lead + axis];
    if (length == 1) {
      length = shorter[axis];
    } else if (shorter[axis] != 1 && shorter[axis] != length) {
      throw InputError(concat("shapes ", describe(a), " and ", describe(b),
                              " cannot be broadcast together: axis ", lead + axis, " has lengths ", length,
                              " and ", shorter[axis], ", which must be equal, or 1"));
    }
  }
  return result;
}

}  // namespace clkit
