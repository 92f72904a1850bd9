// What the peers that use Boost.Compute share. They work on the library's own queue and buffers.
#pragma once

#include "opencl.hpp"

#include <boost/compute/command_queue.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

namespace bench {

inline boost::compute::command_queue boost_queue(const clkit::Queue& queue) {
  return boost::compute::command_queue(queue.get());
}

template <class T>
boost::compute::buffer_iterator<T> boost_begin(const clkit::Buffer<T>& buffer) {
  return {boost::compute::buffer(buffer.get()), 0};
}

template <class T>
boost::compute::buffer_iterator<T> boost_end(const clkit::Buffer<T>& buffer) {
  return boost_begin(buffer) + buffer.size();
}

}  // namespace bench
