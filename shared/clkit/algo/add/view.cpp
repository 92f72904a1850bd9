#include <clkit/algo/add/view.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <numeric>

namespace clkit {

Layout::Layout(Shape lengths, std::vector<size_t> steps)
    : shape(std::move(lengths)), strides(std::move(steps)) {
  if (shape.size() != strides.size()) {
    throw InputError(
        concat("the shape ", describe(shape), " needs ", shape.size(), " strides, not ", strides.size()));
  }
}

Layout Layout::permuted(const std::vector<size_t>& axes) const {
  std::vector<size_t> all(shape.size());
  std::iota(all.begin(), all.end(), 0);
  if (!std::is_permutation(axes.begin(), axes.end(), all.begin(), all.end())) {
    throw InputError(concat("the order ", join(axes, ","), " must name each axis of ", describe(shape),
                            " once, as ", join(all, ","), " does"));
  }
  Layout result = *this;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    result.shape[axis] = shape[axes[axis]];
    result.strides[axis] = strides[axes[axis]];
  }
  return result;
}

Layout Layout::broadcast_to(const Shape& wanted) const {
  if (broadcast(shape, wanted) != wanted) {
    throw InputError(
        concat("an array of shape ", describe(shape), " cannot be broadcast to ", describe(wanted)));
  }
  Layout result(wanted, std::vector<size_t>(wanted.size(), 0));
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != 1) result.strides[wanted.size() - shape.size() + axis] = strides[axis];
  }
  return result;
}

size_t Layout::extent() const {
  if (element_count(shape) == 0) return 0;
  size_t count = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    size_t reach;
    if (__builtin_mul_overflow(shape[axis] - 1, strides[axis], &reach) ||
        __builtin_add_overflow(count, reach, &count)) {
      throw InputError(concat("the strides ", join(strides, ","), " reach further than this host can count"));
    }
  }
  return count;
}

}  // namespace clkit
