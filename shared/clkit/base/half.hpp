#pragma once

#include <cstdint>

namespace clkit {

/// IEEE binary16, as kernels see `half`. Conversion from float rounds to nearest, ties to even.
struct half {
  uint16_t bits = 0;

  half() = default;
  explicit half(float value);
  operator float() const;
};

/// The upper half of a float. Kernels see it as `ushort`.
struct bfloat16 {
  uint16_t bits = 0;

  bfloat16() = default;
  explicit bfloat16(float value);
  operator float() const;
};

}  // namespace clkit
