// Pictures with their channels apart, for filters that treat each channel as a matrix.
#pragma once

#include <clkit/sample/pictures.hpp>

namespace clkit {

/// The size of a picture's planes, which lie one after the other.
class Planes {
 public:
  /// The planes' sides are rounded up to this multiple, and filled with the nearest edge pixel.
  explicit Planes(const Picture& picture, size_t multiple = 1)
      : width(round_up(picture.width, multiple)),
        height(round_up(picture.height, multiple)),
        count(picture.channels),
        picture_width_(picture.width),
        picture_height_(picture.height) {}

  size_t size() const { return element_count({count, height, width}); }
  size_t picture_width() const { return picture_width_; }
  size_t picture_height() const { return picture_height_; }

  /// T is uint8_t or float. The values stay between 0 and 255.
  template <class T>
  std::vector<T> split(const Picture& picture) const;
  /// Drops the padding, and rounds to the nearest byte.
  template <class T>
  Picture join(const std::vector<T>& values) const;

  /// On the host and in double: convolves with the weights down and then across, past the edges with
  /// the nearest value. It gives only these rows, which count on through the planes.
  std::vector<double> convolve_rows(const std::vector<float>& values, const std::vector<double>& weights,
                                    const std::vector<size_t>& rows) const;

  size_t width, height, count;

 private:
  size_t picture_width_, picture_height_;
};

/// The Gaussian at the whole numbers from -radius to radius, scaled to a sum of 1.
std::vector<double> gaussian_weights(double sigma, size_t radius);

}  // namespace clkit
