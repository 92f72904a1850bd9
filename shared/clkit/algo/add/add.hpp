#pragma once

#include <clkit/array/map.hpp>

namespace clkit {

/// c = a + b, element by element. a and b are broadcast to c's shape, as in NumPy, and integers wrap
/// around. c may be the very same view as a or b, but must not overlap them in any other way.
Event add(const Queue& queue, const RawView& a, const RawView& b, const RawView& c);

/// Says, step by step, how add() arrives at its kernel, its group size and its grid.
std::string explain_add(const Device& device, const RawView& a, const RawView& b, const RawView& c);

template <class T>
Event add(const Queue& queue, const View<T>& a, const View<T>& b, const View<T>& c) {
  return add(queue, RawView(a), RawView(b), RawView(c));
}

template <class T>
Event add(const Queue& queue, const Buffer<T>& a, const Buffer<T>& b, const Buffer<T>& c) {
  return add(queue, RawView(a), RawView(b), RawView(c));
}

template <class T>
std::string explain_add(const Device& device, const View<T>& a, const View<T>& b, const View<T>& c) {
  return explain_add(device, RawView(a), RawView(b), RawView(c));
}

}  // namespace clkit
