#pragma once

#include <clkit/base/half.hpp>
#include <clkit/base/vector_types.hpp>

#include <cstddef>
#include <string>
#include <type_traits>

namespace clkit {

enum class Scalar : uint8_t {
  unknown,  // a struct, or anything else that has no name in OpenCL C
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64,
};

/// A C++ type as OpenCL C would see it.
struct ElementType {
  Scalar scalar = Scalar::unknown;
  uint8_t width = 1;  // components
  uint32_t size = 0;  // bytes

  /// Reads a name such as "uint" or "float4". Any other name gives Scalar::unknown.
  static ElementType named(const std::string& name);
  /// "uint", "float4", or "struct of 12 bytes".
  std::string name() const;

  constexpr bool known() const { return scalar != Scalar::unknown; }
  constexpr bool is_floating() const { return scalar >= Scalar::float16; }
  constexpr bool is_integer() const { return known() && !is_floating(); }
  constexpr bool is_signed_integer() const { return is_integer() && static_cast<int>(scalar) % 2 == 1; }

  constexpr bool operator==(ElementType other) const {
    return scalar == other.scalar && width == other.width && size == other.size;
  }
  constexpr bool operator!=(ElementType other) const { return !(*this == other); }
};

namespace detail {

template <class T>
constexpr Scalar scalar_of() {
  if constexpr (std::is_enum_v<T>) {
    return scalar_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_integral_v<T>) {
    // Plain char is unsigned on Arm hosts, but always signed in a kernel.
    constexpr bool is_signed = std::is_signed_v<T> || std::is_same_v<T, char>;
    return static_cast<Scalar>(2 * __builtin_ctz(sizeof(T)) + (is_signed ? 1 : 2));
  } else {
    return std::is_same_v<T, float>      ? Scalar::float32
           : std::is_same_v<T, double>   ? Scalar::float64
           : std::is_same_v<T, half>     ? Scalar::float16
           : std::is_same_v<T, bfloat16> ? Scalar::uint16
                                         : Scalar::unknown;
  }
}

template <class T, class = void>
struct Components {
  using Type = T;
  static constexpr int count = 1;
};

template <class T, int N>
struct Components<Vector<T, N>> {
  using Type = T;
  static constexpr int count = N;
};

// cl_float4 and its kin are unions around an array named s.
template <class T>
struct Components<T, std::enable_if_t<std::is_union_v<T> && sizeof(T::s) == sizeof(T)>> {
  using Type = std::remove_all_extents_t<decltype(T::s)>;
  static constexpr int count = std::extent_v<decltype(T::s)>;
};

// std::complex, without the cost of its header.
template <class T>
struct Components<T, std::void_t<decltype(std::declval<T>().imag())>> {
  using Type = typename T::value_type;
  static constexpr int count = 2;
};

}  // namespace detail

template <class T>
inline constexpr ElementType element_type{detail::scalar_of<typename detail::Components<T>::Type>(),
                                          detail::Components<T>::count, sizeof(T)};

}  // namespace clkit
