#pragma once

#include <clkit/sample.hpp>

/// Orbits that the host makes and the device solves. Different threads may work on different batches.
class Batch {
 public:
  /// `count` is a multiple of the kernel's `lanes`.
  Batch(const clkit::Queue& queue, clkit::Kernel kernel, size_t lanes, size_t count, uint64_t seed);

  /// The host's part, which stands for reading or decoding a file.
  void make_orbits() const;
  /// The device's part: upload, kernel, download. Returns at once, with the last command's event.
  clkit::Event enqueue(const clkit::Queue& queue) const;

  /// Solves the orbits on the host, and returns the time that this took.
  double solve_on_host();
  /// Compares the device's results with the host's.
  void check(clkit::Comparison& comparison) const;
  /// Fills the arrays with NaN, so that a command that runs too early, or never, is noticed.
  void poison(const clkit::Sample& sample) const;

 private:
  clkit::Kernel kernel_;
  size_t lanes_;
  uint64_t seed_;
  clkit::Mapping<float> orbits_, anomalies_;  // pinned, so that copies need no help from the host
  clkit::Buffer<float> device_orbits_, device_anomalies_;
  std::vector<double> expected_;
};
