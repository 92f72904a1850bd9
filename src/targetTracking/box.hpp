#pragma once

#include <clkit/io/picture.hpp>

#include <cmath>

/// In pixels from the picture's top left corner. A pixel is a box of 1 by 1.
struct Box {
  double x = 0, y = 0, width = 0, height = 0;

  static Box around(double centre_x, double centre_y, double width, double height) {
    return {centre_x - width / 2, centre_y - height / 2, width, height};
  }
  double centre_x() const { return x + width / 2; }
  double centre_y() const { return y + height / 2; }
};

inline double distance(const Box& a, const Box& b) {
  return std::hypot(a.centre_x() - b.centre_x(), a.centre_y() - b.centre_y());
}

/// Reads "x,y,w,h", which must lie in the picture. Throws InputError.
Box parse_box(const std::string& text, const clkit::Picture& picture);
