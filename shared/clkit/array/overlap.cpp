// Two elements meet if a sum of strides, each times an index within bounds, comes to a certain distance.
// A search for such indices, largest stride first, has one or two to try on each axis of a usual layout.

#include <clkit/array/overlap.hpp>

#include <algorithm>
#include <map>
#include <numeric>

namespace clkit::detail {
namespace {

class StrideSum {
 public:
  /// Adds stride * i, for an i from `least` to `most`.
  void add(int64_t stride, int64_t least, int64_t most) {
    lowest_ += stride * least;
    if (stride != 0 && most > least) spans_[stride] += most - least;
  }

  bool can_be(int64_t distance) {
    int64_t reach = 0, divisor = 0;
    for (const auto& [stride, span] : spans_) {
      divisor = std::gcd(divisor, stride);
      terms_.push_back({stride, span, reach, divisor});
      reach += stride * span;
    }
    return distance >= lowest_ && can_be(distance - lowest_, terms_.size());
  }

 private:
  struct Term {
    int64_t stride, span;
    int64_t reach_below;  // of the smaller strides together
    int64_t divisor;      // of this stride and the smaller ones
  };

  bool can_be(int64_t distance, size_t terms) {
    if (terms == 0) return distance == 0;
    const Term& term = terms_[terms - 1];
    if (distance % term.divisor != 0) return false;
    for (int64_t i = std::min(term.span, distance / term.stride);
         i >= 0 && distance - i * term.stride <= term.reach_below; --i) {
      if (--patience_ < 0 || can_be(distance - i * term.stride, terms - 1)) return true;
    }
    return false;
  }

  std::map<int64_t, int64_t> spans_;  // by stride
  std::vector<Term> terms_;
  int64_t lowest_ = 0;
  int patience_ = 1 << 20;
};

}  // namespace

bool overlap(const RawView& a, const RawView& b) {
  if (!a.buffer.overlaps(b.buffer)) return false;
  if (!a.buffer.slice(0, a.layout.extent()).overlaps(b.buffer.slice(0, b.layout.extent()))) return false;
  StrideSum bytes;
  for (const RawView* view : {&a, &b}) {
    const int64_t size = view->type().size;
    const auto add = [&](int64_t stride, int64_t length) {
      view == &a ? bytes.add(stride, 0, length - 1) : bytes.add(stride, 1 - length, 0);
    };
    add(1, size);
    for (size_t axis = 0; axis < view->rank(); ++axis) {
      if (view->shape()[axis] > 1) add(size * view->layout.strides[axis], view->shape()[axis]);
    }
  }
  return bytes.can_be(static_cast<int64_t>(b.buffer.position()) - a.buffer.position());
}

bool overlaps_itself(const Layout& layout) {
  if (layout.is_dense()) return false;
  // The indices of the two first differ on some axis.
  for (size_t first = 0; first < layout.shape.size(); ++first) {
    if (layout.shape[first] == 1) continue;
    StrideSum difference;
    for (size_t axis = first; axis < layout.shape.size(); ++axis) {
      const int64_t most = layout.shape[axis] - 1;
      difference.add(layout.strides[axis], axis == first ? 1 : -most, most);
    }
    if (difference.can_be(0)) return true;
  }
  return false;
}

bool same_places(const RawView& a, const RawView& b) {
  if (a.shape() != b.shape() || a.type().size != b.type().size || !a.buffer.overlaps(b.buffer)) return false;
  for (size_t axis = 0; axis < a.rank(); ++axis) {
    if (a.shape()[axis] > 1 && a.layout.strides[axis] != b.layout.strides[axis]) return false;
  }
  return a.buffer.position() == b.buffer.position();
}

}  // namespace clkit::detail
