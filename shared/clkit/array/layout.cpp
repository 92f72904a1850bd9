#include <clkit/array/layout.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <numeric>
#include <optional>

namespace clkit {
namespace {

/// From the innermost axis out, each new one takes its length from a run of elements that are evenly spaced.
std::optional<Layout> try_reshape(const Layout& from, const Shape& wanted) {
  Layout to(wanted);
  if (to.size() != from.size()) return std::nullopt;
  if (to.size() == 0) return to;

  size_t next = from.shape.size(), run = 1, stride = 1;
  for (size_t axis = wanted.size(); axis-- > 0;) {
    while (run % wanted[axis] != 0) {
      if (from.shape[--next] == 1) continue;
      if (run == 1) stride = from.strides[next];
      if (from.strides[next] != stride * run) return std::nullopt;
      run *= from.shape[next];
    }
    to.strides[axis] = stride;
    stride *= wanted[axis];
    run /= wanted[axis];
  }
  return to;
}

}  // namespace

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

Layout Layout::reshaped(const Shape& wanted) const {
  if (const std::optional<Layout> result = try_reshape(*this, wanted)) return *result;
  throw InputError(concat("an array of shape ", describe(shape), " cannot be reshaped to ", describe(wanted),
                          ": ",
                          size() != element_count(wanted)
                              ? concat("it has ", size(), " elements, not ", element_count(wanted))
                              : concat("with the strides ", join(strides, ","), " it needs a copy() first")));
}

bool Layout::can_reshape(const Shape& wanted) const { return try_reshape(*this, wanted).has_value(); }

bool Layout::is_dense() const {
  size_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
    if (shape[axis] != 1 && strides[axis] != stride) return size() == 0;
  }
  return true;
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
