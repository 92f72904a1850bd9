#include <clkit/base/half.hpp>

#include <cmath>
#include <cstring>

namespace clkit {
namespace {

uint32_t bits_of(float value) {
  uint32_t bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

float float_of(uint32_t bits) {
  float value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

// Drops the low bits, rounding ties to even. A carry runs into the exponent, as it should.
uint32_t round_off(uint32_t bits, int dropped) {
  return (bits + (1u << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

constexpr uint32_t half_infinity = 0x7c00;
constexpr uint32_t exponent_shift = (127 - 15) << 23;

}  // namespace

half::half(float value) {
  const float magnitude = std::fabs(value);
  if (std::isnan(value)) {
    bits = half_infinity | 0x200;
  } else if (magnitude >= 65520.0f) {
    bits = half_infinity;
  } else if (magnitude < 0x1p-14f) {
    bits = std::lrint(magnitude * 0x1p24f);  // subnormal: a count of the smallest step
  } else {
    bits = round_off(bits_of(magnitude) - exponent_shift, 13);
  }
  bits |= bits_of(value) >> 16 & 0x8000;
}

half::operator float() const {
  const uint32_t rest = bits & 0x7fff;
  const float magnitude = rest > half_infinity    ? NAN
                          : rest == half_infinity ? INFINITY
                          : rest < 0x400          ? rest * 0x1p-24f
                                                  : float_of((rest << 13) + exponent_shift);
  return bits & 0x8000 ? -magnitude : magnitude;
}

bfloat16::bfloat16(float value) : bits(std::isnan(value) ? 0x7fc0 : round_off(bits_of(value), 16)) {}

bfloat16::operator float() const { return float_of(uint32_t{bits} << 16); }

}  // namespace clkit
