// What the library and the peers that run on OpenCL share.
#pragma once

#include "bench.hpp"

namespace bench {

inline std::function<void()> wait_for(const clkit::Queue& queue) {
  return [queue] { queue.finish(); };
}

/// Sets every bit, so that an element that the next call does not write is noticed.
inline void poison(const clkit::Queue& queue, const clkit::RawBuffer& buffer) {
  queue.fill(clkit::Buffer<uint8_t>(buffer), UINT8_MAX);
}

template <class T>
clkit::Buffer<T> output(const clkit::Queue& queue, size_t count) {
  clkit::Buffer<T> buffer(queue.device(), count);
  poison(queue, buffer);
  return buffer;
}

/// Downloads a result for its check, and poisons it for the next contender that writes there.
template <class T>
std::vector<T> take_result(const clkit::Queue& queue, const clkit::Buffer<T>& buffer) {
  std::vector<T> values = queue.download(buffer);
  poison(queue, buffer);
  return values;
}

}  // namespace bench
