#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace clkit {
namespace detail {

[[noreturn]] void throw_bad_size(int64_t size);
[[noreturn]] void throw_bad_size(uint64_t size);

/// Takes any integer type, so that Range{n} compiles for an int, and refuses what size_t cannot hold.
template <class Integer>
size_t to_size(Integer size) {
  static_assert(std::is_integral_v<Integer>, "a size is an integer");
  size_t converted;
  if (__builtin_add_overflow(size, 0, &converted)) {
    throw_bad_size(std::conditional_t<std::is_signed_v<Integer>, int64_t, uint64_t>{size});
  }
  return converted;
}

}  // namespace detail

/// The work-items of a launch, in one to three dimensions, x first. Range{n} is exactly n of them.
class Range {
 public:
  using Sizes = std::array<size_t, 3>;

  template <class X, class = std::enable_if_t<std::is_integral_v<X>>>
  explicit Range(X x) : Range(x, 1, 1) {
    dimensions_ = 1;
  }
  template <class X, class Y>
  Range(X x, Y y) : Range(x, y, 1) {
    dimensions_ = 2;
  }
  template <class X, class Y, class Z>
  Range(X x, Y y, Z z) : items_{detail::to_size(x), detail::to_size(y), detail::to_size(z)} {}

  /// Fixes the size of a group. Without it the driver or clkit chooses.
  [[nodiscard]] Range groups(size_t x, size_t y = 1, size_t z = 1) const;

  int dimensions() const { return dimensions_; }
  const Sizes& items() const { return items_; }
  const Sizes& group() const { return group_; }
  bool has_group() const { return group_[0] != 0; }
  bool rounds_up() const { return rounds_up_; }
  bool empty() const { return items_[0] == 0 || items_[1] == 0 || items_[2] == 0; }

 private:
  template <class... Integers>
  friend Range cover(Integers... items);

  Sizes items_;
  Sizes group_{};
  int dimensions_ = 3;
  bool rounds_up_ = false;
};

/// At least this many work-items, rounded up to whole groups: the kernel must guard its index.
/// The groups are of a size that suits the device, unless you add .groups().
template <class... Integers>
Range cover(Integers... items) {
  Range range(items...);
  range.rounds_up_ = true;
  return range;
}

}  // namespace clkit
