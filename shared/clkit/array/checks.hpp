// What every algorithm asks of its arrays: sizes, types and overlaps.
#pragma once

#include <clkit/array/view.hpp>

namespace clkit::detail {

/// Whether an output may be the very same view as an input.
enum class InPlace { no, allowed };

/// The arrays of one call. Name the inputs first: each output is checked against all that came before it.
/// Every Error starts with the algorithm's name.
class Checks {
 public:
  Checks(const Device& device, const char* algorithm) : device_(device), algorithm_(algorithm) {}

  const Device& device() const { return device_; }
  const char* algorithm() const { return algorithm_; }
  [[noreturn]] void refuse(const std::string& cause, int code = CL_INVALID_VALUE) const;

  /// The view as an array of this shape. One of a single axis, as a Buffer is, need only have that many
  /// elements. The first `batch_axes` of the shape may be reached by broadcasting.
  RawView fit(const std::string& name, const RawView& view, const Shape& shape, size_t batch_axes = 0) const;

  /// These return what fit() does.
  RawView reads(const std::string& name, const RawView& view, const Shape& shape, size_t batch_axes = 0);
  RawView reads(const std::string& name, const RawView& view) { return reads(name, view, view.shape()); }
  RawView writes(const std::string& name, const RawView& view, const Shape& shape,
                 InPlace in_place = InPlace::no);

  /// The shape that all of these broadcast to.
  Shape common_shape(const std::vector<std::pair<std::string, Shape>>& arrays) const;
  /// The axes before the last `own_axes`, which the view must have.
  Shape batch_of(const std::string& name, const RawView& view, size_t own_axes) const;
  /// The numbers of these axes, from 0.
  std::vector<size_t> axes_of(const Shape& shape, const Axes& axes) const;
  /// For an algorithm that takes exactly one.
  size_t axis_of(const Shape& shape, const Axes& axes) const;

  void require_type(const std::string& name, const RawView& view,
                    const std::vector<ElementType>& types) const;
  /// 32- and 64-bit integers, float and double.
  void require_wide_number(const std::string& name, const RawView& view) const;
  /// uint32_t or uint64_t, whichever can number this many elements.
  void require_indices(const std::string& name, const RawView& view, size_t count) const;
  /// Throws Unsupported if it is made of doubles, and the device has none.
  void require_arithmetic(ElementType type) const;

 private:
  Device device_;
  const char* algorithm_;
  std::vector<std::pair<std::string, RawView>> arrays_;
};

/// Whether a kernel may reach each row of a matrix in this buffer through aligned vectors.
inline bool rows_are_aligned(const RawBuffer& buffer, size_t row_step, size_t vector_width) {
  return buffer.offset() % vector_width == 0 && row_step % vector_width == 0;
}

/// The unsigned integer of 1, 2, 4 or 8 bytes, or uint4 for 16.
ElementType bits_of(size_t bytes);

}  // namespace clkit::detail
