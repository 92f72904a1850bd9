#pragma once

#include <clkit/algo/add/view.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {
namespace detail {

struct RawView {
  template <class T>
  RawView(const View<T>& view) : buffer(view.buffer), layout(view.layout) {
    static_assert(std::is_arithmetic_v<T>, "add takes integers, float and double");
  }

  RawBuffer buffer;
  Layout layout;
};

Event add(const Queue& queue, const RawView& a, const RawView& b, const RawView& c);
std::string explain_add(const Device& device, const RawView& a, const RawView& b, const RawView& c);

}  // namespace detail

/// c = a + b, element by element. a and b are broadcast to c's shape, as in NumPy, and integers wrap
/// around. c may be the very same view as a or b, but must not overlap them in any other way.
template <class T>
Event add(const Queue& queue, const View<T>& a, const View<T>& b, const View<T>& c) {
  return detail::add(queue, a, b, c);
}

template <class T>
Event add(const Queue& queue, const Buffer<T>& a, const Buffer<T>& b, const Buffer<T>& c) {
  return add(queue, view(a, {a.size()}), view(b, {b.size()}), view(c, {c.size()}));
}

/// Says, step by step, how add() arrives at its kernel, its group size and its grid.
template <class T>
std::string explain_add(const Device& device, const View<T>& a, const View<T>& b, const View<T>& c) {
  return detail::explain_add(device, a, b, c);
}

}  // namespace clkit
