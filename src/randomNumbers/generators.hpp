#pragma once

#include <clkit/sample.hpp>

/// Mersenne Twisters. Stream s is std::mt19937(seed + s), and makes the s-th `length` words.
class Twisters {
 public:
  Twisters(const clkit::Queue& queue, const clkit::Program& program, size_t streams, size_t length,
           uint32_t seed);

  /// These fill `out` from the start of the streams, with a work-item or a group to each.
  void by_items(const clkit::Buffer<uint32_t>& out) const;
  void by_groups(const clkit::Buffer<uint32_t>& out) const;

  static clkit::Program compile(const clkit::Device& device);

 private:
  clkit::Queue queue_;
  clkit::Program program_;
  size_t streams_, length_;
  clkit::Buffer<uint32_t> states_;
};

/// Philox4x32-10, with consecutive counters.
class Philox {
 public:
  explicit Philox(const clkit::Queue& queue);

  /// An output's size must be a multiple of this.
  size_t step() const { return 4 * lanes_; }

  void words(const clkit::Buffer<uint32_t>& out, uint64_t seed, clkit::uint4 first_counter = {}) const;
  void normals(const clkit::Buffer<float>& out, uint64_t seed) const;

 private:
  clkit::Queue queue_;
  size_t lanes_;
  clkit::Program program_;
};
