// The tables of roots of unity that the stages of a pass multiply by.

#include <clkit/algo/fft/pass.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>

#include <cmath>

namespace clkit::detail {
namespace {

template <class Complex>
RawBuffer twiddle_table(const Queue& queue, const std::vector<Shape>& radices, size_t inner) {
  size_t points = inner;
  for (const Shape& axis : radices) points *= element_count(axis);
  const std::string key = concat("fft ", element_type<Complex>.name(), " ", key_of(radices, inner));
  return Workspace(queue).keep<Complex>(key, points - 1, [&](const Buffer<Complex>& buffer) {
    std::vector<Complex> table(points - 1);
    size_t span = inner;
    for (const Shape& axis : radices) {
      const size_t step = span;
      for (const size_t radix : axis) {
        for (size_t i = span; i < span * radix; ++i) {
          const size_t r = i / span, k = i % span / step * step;
          const long double angle = -2 * std::acos(-1.0L) * (r * k) / (span * radix);
          table[i - 1].x = std::cos(angle);
          table[i - 1].y = std::sin(angle);
        }
        span *= radix;
      }
    }
    queue.write(table, buffer);
  });
}

}  // namespace

std::string key_of(const std::vector<Shape>& radices, size_t inner) {
  std::string key = concat(inner, "; ");
  for (const Shape& axis : radices) key += concat(join(axis), "; ");
  return key;
}

RawBuffer twiddles(const Queue& queue, const FftAxis& axis, const std::vector<Shape>& radices, size_t inner) {
  return (axis.has_doubles() ? twiddle_table<double2> : twiddle_table<float2>)(queue, radices, inner);
}

}  // namespace clkit::detail
