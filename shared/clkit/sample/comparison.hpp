#pragma once

#include <clkit/base/element.hpp>
#include <clkit/base/span.hpp>
#include <clkit/base/verdict.hpp>

namespace clkit {

/// A value may be off by absolute + relative * |expected|.
struct Tolerance {
  double absolute = 0, relative = 0;
};

/// Compares values one at a time, each with a tolerance of its own. NaN never passes.
class Comparison {
 public:
  void add(size_t index, double got, double expected, double allowed_error = 0) {
    ++count_;
    if (got != expected) add_difference(index, got, expected, allowed_error);
  }

  /// For integers, the largest of which a double cannot tell apart.
  template <class Integer>
  void add_exact(size_t index, Integer got, Integer expected) {
    ++count_;
    if (got != expected && wrong_++ == 0) note_wrong(index, std::to_string(got), std::to_string(expected));
  }

  /// For a result that the user's own NaN or infinite input leaves without a value. It is counted
  /// apart, as not checked, and fails only if the device made a finite number of it.
  void add_undefined(size_t index, double got);

  /// Fails the comparison, for a fault that is not one value's.
  void reject(const std::string& cause);

  operator Verdict() const;

 private:
  void add_difference(size_t index, double got, double expected, double allowed_error);
  void note_wrong(size_t index, const std::string& got, const std::string& expected);

  size_t count_ = 0, wrong_ = 0, undefined_ = 0;
  double largest_error_ = 0, largest_share_ = 0;
  std::string first_fault_;
};

/// Compares two host arrays, exactly unless a tolerance is given. Vectors and complex numbers are
/// compared by component.
template <class GotArray, class ExpectedArray>
Verdict compare(const GotArray& got, const ExpectedArray& expected, Tolerance tolerance = {}) {
  using Got = detail::Components<ElementOf<GotArray>>;
  using Expected = detail::Components<ElementOf<ExpectedArray>>;
  static_assert(Got::count == Expected::count,
                "the two arrays' elements have different numbers of components");

  Comparison comparison;
  if (std::size(got) != std::size(expected)) {
    comparison.reject(std::to_string(std::size(got)) + " values, but expected " +
                      std::to_string(std::size(expected)));
    return comparison;
  }
  for (size_t index = 0; index < std::size(got); ++index) {
    const auto* got_parts = reinterpret_cast<const typename Got::Type*>(std::data(got) + index);
    const auto* expected_parts =
        reinterpret_cast<const typename Expected::Type*>(std::data(expected) + index);
    for (int part = 0; part < Got::count; ++part) {
      if constexpr (std::is_integral_v<typename Got::Type> && std::is_integral_v<typename Expected::Type>) {
        if (tolerance.absolute == 0 && tolerance.relative == 0) {
          comparison.add_exact<decltype(*got_parts + *expected_parts)>(index, got_parts[part],
                                                                       expected_parts[part]);
          continue;
        }
      }
      const double wanted = expected_parts[part];
      comparison.add(index, got_parts[part], wanted,
                     tolerance.absolute + tolerance.relative * __builtin_fabs(wanted));
    }
  }
  return comparison;
}

}  // namespace clkit
