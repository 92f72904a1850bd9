#pragma once

#include "layout.hpp"

/// The job as kernels see it: in whole cells, with each part and the strip grown by one kerf.
struct Grid {
  /// One way to lay one part.
  struct Shape {
    int32_t width, height;
    size_t part;
    bool turned;
  };

  explicit Grid(const Job& job);

  /// From the corner of each shape, whose x is negative if the shape was not used.
  Layout to_layout(const Job& job, const std::vector<clkit::int2>& corners) const;

  Length cell;
  int32_t width;
  int32_t lower_bound;        // on the height
  double area = 0;            // of all parts
  std::vector<Shape> shapes;  // narrowest first
};

/// No layout, however poor, reaches this height.
constexpr int32_t no_ceiling = 1 << 30;
