// Arrays in files: NumPy's .npy and .npz, tables such as CSV, and MNIST's IDX. docs/arrays.md is the guide.
#pragma once

#include <clkit/base/element.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/base/span.hpp>

#include <memory>

namespace clkit {
namespace detail {
struct StoredArray;
}

/// An array on the host, in C order.
template <class T>
struct HostArray {
  Shape shape;
  std::vector<T> values;
};

/// An array file whose header has been read, and checked against the file's length. Its contents show its
/// format. "data.npz:x" names one array of several, and "table.csv:price" a column.
/// Every failure is an InputError that names the file and the cause.
class NpyFile {
 public:
  /// A table does not say how many axes it has. With `table_axes` at 1, a single row or column has one,
  /// as in numpy.loadtxt. At 2 every table is a matrix, and at 3 blank lines part its planes.
  explicit NpyFile(const std::string& path, size_t table_axes = 1);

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
  std::shared_ptr<const detail::StoredArray> stored_;
};

template <class T>
HostArray<T> load_npy(const std::string& path, size_t table_axes) {
  const NpyFile file(path, table_axes);
  return {file.shape(), file.read<T>()};
}

template <class T>
HostArray<T> load_npy(const std::string& path) {
  return load_npy<T>(path, 1);
}

namespace detail {
void save_npy(const std::string& path, const Shape& shape, ElementType type, const void* values,
              size_t count);
}

/// Writes the values, which are in C order, as .csv, .tsv or .npz if the name ends so, and otherwise as .npy.
/// The file appears whole or not at all.
template <class Array>
void save_npy(const std::string& path, const Shape& shape, const Array& values) {
  static_assert(!std::is_same_v<ElementOf<Array>, bfloat16>,
                "NumPy has no bfloat16: save the values as float");
  detail::save_npy(path, shape, element_type<ElementOf<Array>>, std::data(values), std::size(values));
}

}  // namespace clkit
