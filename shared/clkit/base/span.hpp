#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace clkit {

/// A pointer and a count. It stands wherever clkit takes a host array, as do std::vector,
/// std::array and C arrays: queue.write(clkit::Span(pointer, count), buffer).
template <class T>
class Span {
 public:
  Span(T* data, size_t size) : data_(data), size_(size) {}

  T* data() const { return data_; }
  size_t size() const { return size_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](size_t index) const { return data_[index]; }

 private:
  T* data_;
  size_t size_;
};

/// The element type of a host array.
template <class Array>
using ElementOf = std::remove_const_t<std::remove_pointer_t<decltype(std::data(std::declval<Array&>()))>>;

/// Keeps a parameter out of template deduction, so that fill(floats, 0) compiles.
template <class T>
using Exactly = std::enable_if_t<true, T>;

}  // namespace clkit
