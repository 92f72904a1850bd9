// NumPy's .npy files: format versions 1 to 3, C or Fortran order, either byte order.
#pragma once

#include <clkit/base/element.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/base/span.hpp>

namespace clkit {

/// An array on the host, in C order.
template <class T>
struct HostArray {
  Shape shape;
  std::vector<T> values;
};

/// A .npy file whose header has been read, and checked against the file's length.
/// Every failure is an InputError that names the file and the cause.
class NpyFile {
 public:
  explicit NpyFile(const std::string& path);

  const std::string& path() const { return path_; }
  const Shape& shape() const { return shape_; }
  size_t size() const { return element_count(shape_); }

  /// Compare it with element_type<T>. Complex numbers have width 2; long double counts as double,
  /// and bool as uint8_t.
  ElementType type() const { return type_; }
  /// NumPy's name: "float32", "complex64".
  std::string dtype() const;
  /// Whether NumPy would compute with these values in double: float64, and integers of 32 bits or more.
  bool needs_double() const { return type_.size / type_.width > (type_.is_integer() ? 2U : 4U); }

  /// The values in C order, converted to T: a number, or float2, double2 or std::complex.
  /// Rounding gets a notice; a value that T cannot hold at all is an error.
  template <class T>
  std::vector<T> read() const {
    std::vector<T> values(size());
    read_into(values.data(), element_type<T>);
    return values;
  }

 private:
  void read_into(void* values, ElementType wanted) const;

  std::string path_;
  Shape shape_;
  ElementType type_;
  size_t stored_size_ = 0;  // of one element, in bytes
  uint64_t data_offset_ = 0;
  bool fortran_order_ = false, swapped_ = false;
};

template <class T>
HostArray<T> load_npy(const std::string& path) {
  const NpyFile file(path);
  return {file.shape(), file.read<T>()};
}

namespace detail {
void save_npy(const std::string& path, const Shape& shape, ElementType type, const void* values,
              size_t count);
}

/// Writes the values, which are in C order. The file appears whole or not at all.
template <class Array>
void save_npy(const std::string& path, const Shape& shape, const Array& values) {
  static_assert(!std::is_same_v<ElementOf<Array>, bfloat16>,
                "NumPy has no bfloat16: save the values as float");
  detail::save_npy(path, shape, element_type<ElementOf<Array>>, std::data(values), std::size(values));
}

}  // namespace clkit
