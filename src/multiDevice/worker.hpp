#pragma once

#include <clkit/sample.hpp>

/// The potential of some charges is wanted on `side` rows of `side` points, across the unit square.
struct Problem {
  /// Rows are padded to a length that divides among the work-items of any device.
  static constexpr size_t row_step = 64;

  size_t pitch() const { return clkit::round_up(side, row_step); }
  float spacing() const { return 1.0f / side; }

  size_t side;
  std::vector<clkit::float4> charges;  // x, y, z and strength
};

/// One device's part. Devices share nothing, so each has its own queue, kernel and buffers.
class Worker {
 public:
  Worker(const clkit::Device& device, const Problem& problem);

  /// Starts on these rows, and returns at once.
  void start(size_t first_row, size_t rows);
  /// Waits for them, and copies them to their place in the whole grid.
  void collect(clkit::Span<float> grid) const;

  /// Rows a second, with the copy to `grid`, from a trial that lasts long enough to time.
  double measure_speed(clkit::Span<float> grid);
  /// Fills the device's rows with NaN, so that any that it fails to compute are noticed.
  void poison() const;

 private:
  const Problem& problem_;
  size_t lanes_, first_row_ = 0, rows_ = 0;
  clkit::Queue queue_;
  clkit::Kernel kernel_;
  clkit::Buffer<clkit::float4> charges_;
  clkit::Buffer<float> potentials_;
};
