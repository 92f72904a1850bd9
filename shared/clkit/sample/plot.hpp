#pragma once

#include <string>
#include <vector>

namespace clkit {

/// Dots, and a curve over them, on axes that fit both. Points that are not finite are left out.
struct Plot {
  struct Point {
    double x, y;
  };

  /// For a terminal.
  std::string sketch() const;
  std::string svg() const;

  std::string x_name, y_name;
  std::vector<Point> dots, curve;
};

}  // namespace clkit
