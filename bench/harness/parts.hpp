// Checks that look at parts of a large result, and so need not fetch all of it.
#pragma once

#include "opencl.hpp"

#include <cstring>

namespace bench {

/// Copies `bytes` bytes of a result, from `offset` on, to the host.
using ReadPart = std::function<void(void* to, size_t offset, size_t bytes)>;

template <class T>
std::vector<T> read_part(const ReadPart& read, size_t first, size_t count) {
  std::vector<T> values(count);
  read(values.data(), first * sizeof(T), count * sizeof(T));
  return values;
}

inline ReadPart parts_of(const void* host_array) {
  return [host_array](void* to, size_t offset, size_t bytes) {
    std::memcpy(to, static_cast<const char*>(host_array) + offset, bytes);
  };
}

/// The contender that runs on an OpenCL queue and writes `problem.device_out`, which
/// `problem.verify(ReadPart)` checks. The check poisons it for the next contender.
template <class Problem>
Contender on_queue(const clkit::Queue& queue, const Problem& problem, const std::function<void()>& run) {
  const auto check = [&problem, queue] {
    const clkit::Buffer<uint8_t> result(problem.device_out);
    clkit::Verdict verdict = problem.verify([&](void* to, size_t offset, size_t bytes) {
      queue.read(result.slice(offset, bytes), clkit::Span(static_cast<uint8_t*>(to), bytes));
    });
    poison(queue, result);
    return verdict;
  };
  return {run, wait_for(queue), check};
}

/// The contender that runs on the host: `run(out)` writes an array like `problem.device_out`.
template <class T = float, class Problem, class Run>
Contender on_host(const Problem& problem, Run run) {
  const auto out =
      std::make_shared<std::vector<T>>(problem.device_out.bytes() / sizeof(T), __builtin_nanf(""));
  return {[=] { run(out->data()); }, {}, [&problem, out] { return problem.verify(parts_of(out->data())); }};
}

/// The first and the last of `count` places, and a seeded sample of the others.
inline std::vector<size_t> some_places(size_t count, size_t others) {
  std::vector<size_t> places = clkit::Random(count).uniform<size_t>(others, 0, count - 1);
  places.insert(places.end(), {0, count - 1});
  return places;
}

}  // namespace bench
