#include <clkit/array/view.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>

namespace clkit {

RawView RawView::transposed() const {
  if (rank() < 2)
    throw InputError(concat("an array of shape ", describe(shape()), " has no two axes to swap"));
  RawView result = *this;
  std::swap(result.layout.shape.back(), result.layout.shape[rank() - 2]);
  std::swap(result.layout.strides.back(), result.layout.strides[rank() - 2]);
  return result;
}

RawView RawView::sliced(size_t axis, size_t start, size_t stop, size_t step) const {
  if (axis >= rank() || start > stop || stop > shape()[axis] || step == 0) {
    throw InputError(concat("cannot slice ", start, ":", stop, step == 1 ? "" : concat(":", step),
                            " from axis ", axis, " of an array of shape ", describe(shape())));
  }
  RawView part = *this;
  part.layout.shape[axis] = divide_up(stop - start, step);
  if (part.shape()[axis] > 1) part.layout.strides[axis] *= step;
  part.buffer = buffer.slice(part.size() == 0 ? 0 : start * layout.strides[axis], part.layout.extent());
  return part;
}

RawView RawView::at(size_t axis, size_t index) const {
  RawView part = sliced(axis, index, index + 1);
  part.layout.shape.erase(part.layout.shape.begin() + axis);
  part.layout.strides.erase(part.layout.strides.begin() + axis);
  return part;
}

}  // namespace clkit
