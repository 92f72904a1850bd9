// Numbers whose type is known only at run time: kernel arguments, and the contents of files.
#pragma once

#include <clkit/base/element.hpp>

#include <cmath>
#include <cstring>
#include <limits>

namespace clkit::detail {

/// Calls `visit` with a zero of the C++ type that stands for a scalar.
template <class Visitor>
auto with_scalar_type(Scalar scalar, Visitor visit) {
  switch (scalar) {
    case Scalar::int8: return visit(int8_t{});
    case Scalar::uint8: return visit(uint8_t{});
    case Scalar::int16: return visit(int16_t{});
    case Scalar::uint16: return visit(uint16_t{});
    case Scalar::int32: return visit(int32_t{});
    case Scalar::uint32: return visit(uint32_t{});
    case Scalar::int64: return visit(int64_t{});
    case Scalar::uint64: return visit(uint64_t{});
    case Scalar::float16: return visit(half{});
    case Scalar::float32: return visit(float{});
    default: return visit(double{});
  }
}

template <class T>
T load(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

enum class Conversion { exact, rounded, out_of_range };

/// Converts as a cast does, and says what that cost. Out of range, `to` is unspecified.
template <class To, class From>
Conversion convert_scalar(From from, To& to) {
  // An integer type holds the reals from its minimum up to, but not including, this one.
  const auto end_of = [](auto integer) {
    const auto top_bit = std::numeric_limits<decltype(integer)>::max() / 2 + 1;
    return 2.0 * top_bit;
  };

  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    return __builtin_add_overflow(from, 0, &to) ? Conversion::out_of_range : Conversion::exact;
  } else if constexpr (std::is_integral_v<From>) {
    to = static_cast<To>(from);
    const double rounded = to;
    if (std::isinf(rounded)) return Conversion::out_of_range;
    return rounded < end_of(from) && static_cast<From>(rounded) == from ? Conversion::exact
                                                                        : Conversion::rounded;
  } else if constexpr (std::is_integral_v<To>) {
    const auto whole = std::trunc(+from);
    if (!(whole >= std::numeric_limits<To>::min() * 1.0 && whole < end_of(to)))
      return Conversion::out_of_range;
    to = static_cast<To>(whole);
    return whole == from ? Conversion::exact : Conversion::rounded;
  } else {
    to = static_cast<To>(from);
    if (to == from || std::isnan(+from)) return Conversion::exact;
    return std::isinf(+to) ? Conversion::out_of_range : Conversion::rounded;
  }
}

}  // namespace clkit::detail
