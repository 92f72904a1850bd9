#include "points.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace {

double squared_distance(const float* a, const float* b, size_t width) {
  double sum = 0;
  for (size_t i = 0; i < width; ++i) sum += (1.0 * a[i] - b[i]) * (1.0 * a[i] - b[i]);
  return sum;
}

}  // namespace

Points::Points(const clkit::HostArray<double>& given) : values(given.values.size()) {
  if (given.shape.empty() || given.shape.size() > 2 || values.empty()) {
    throw clkit::InputError("the points must be the rows of a matrix, but the shape is " +
                            clkit::describe(given.shape));
  }
  count = given.shape[0], width = values.size() / count;
  mean.resize(width);
  for (size_t i = 0; i < values.size(); ++i) {
    if (!(std::fabs(given.values[i]) < 1e150))
      throw clkit::InputError(clkit::concat("point ", i / width, " has the coordinate ", given.values[i]));
    mean[i % width] += given.values[i] / count;
  }
  for (size_t i = 0; i < values.size(); ++i)
    scale = std::max(scale, std::fabs(given.values[i] - mean[i % width]));
  if (scale == 0) scale = 1;
  for (size_t i = 0; i < values.size(); ++i) values[i] = (given.values[i] - mean[i % width]) / scale;
}

std::vector<double> Points::restored(const std::vector<float>& places) const {
  std::vector<double> given(places.size());
  for (size_t i = 0; i < given.size(); ++i) given[i] = places[i] * scale + mean[i % width];
  return given;
}

clkit::HostArray<double> blobs(clkit::Random& random, size_t count, size_t width, size_t clusters) {
  const std::vector<double> middles = random.uniform<double>(clkit::element_count({clusters, width}));
  std::vector<double> values(clkit::element_count({count, width}));
  for (size_t i = 0, blob = 0; i < values.size(); ++i) {
    if (i % width == 0) blob = random.below(clusters);
    values[i] = middles[blob * width + i % width] + 0.3 / std::sqrt(clusters) * random.normal();
  }
  return {{count, width}, values};
}

double inertia(const Points& points, const std::vector<uint32_t>& labels, const std::vector<float>& centres) {
  double sum = 0;
  for (size_t i = 0; i < points.count; ++i)
    sum += squared_distance(points[i], &centres.at(labels[i] * points.width), points.width);
  return sum * points.scale * points.scale;
}

clkit::Verdict check_labels(const Points& points, const std::vector<size_t>& which,
                            const std::vector<uint32_t>& labels, const std::vector<float>& centres) {
  const size_t width = points.width;
  const std::vector<float> origin(width);
  clkit::Comparison comparison;
  for (const size_t i : which) {
    double least = INFINITY;
    for (size_t first = 0; first < centres.size(); first += width)
      least = std::min(least, squared_distance(points[i], &centres[first], width));
    // The device rounds terms as large as |x|² and |c|².
    const double terms = squared_distance(points[i], origin.data(), width) + least;
    comparison.add(i, squared_distance(points[i], &centres.at(labels[i] * width), width), least,
                   8 * (width + 2) * FLT_EPSILON * terms);
  }
  return comparison;
}

clkit::Verdict check_centres(const Points& points, const std::vector<uint32_t>& labels,
                             const std::vector<float>& centres) {
  const size_t width = points.width;
  std::vector<double> sums(centres.size()), magnitudes(centres.size()), counts(centres.size() / width);
  for (size_t i = 0; i < points.count; ++i) {
    ++counts.at(labels[i]);
    for (size_t j = 0; j < width; ++j) {
      sums[labels[i] * width + j] += points[i][j];
      magnitudes[labels[i] * width + j] += std::fabs(points[i][j]);
    }
  }
  clkit::Comparison comparison;
  for (size_t i = 0; i < centres.size(); ++i) {
    // Each addition, in any order, and the division may round by a share of all the terms.
    const double count = counts[i / width];
    if (count > 0)
      comparison.add(i, centres[i], sums[i] / count, (count / 2 + 3) * FLT_EPSILON * magnitudes[i] / count);
  }
  return comparison;
}

clkit::Picture draw(const Points& points, const std::vector<uint32_t>& labels,
                    const std::vector<float>& centres) {
  constexpr int side = 640, margin = 8;
  const size_t second = std::min<size_t>(1, points.width - 1);
  float reach = FLT_MIN;
  for (size_t i = 0; i < points.count; ++i)
    reach = std::max({reach, std::fabs(points[i][0]), std::fabs(points[i][second])});

  clkit::Picture picture(side, side, 3, std::vector<uint8_t>(side * side * 3, 255));
  const auto mark = [&](const float* place, int radius, double hue, double brightness) {
    const auto pixel = [&](float value) {
      return static_cast<int>(side / 2.0 + std::clamp(value / reach, -1.0f, 1.0f) * (side / 2.0 - margin));
    };
    for (int y = pixel(-place[second]) - radius; y <= pixel(-place[second]) + radius; ++y) {
      for (int x = pixel(place[0]) - radius; x <= pixel(place[0]) + radius; ++x) {
        for (int channel = 0; channel < 3; ++channel)
          picture.values[(y * side + x) * 3 + channel] =
              brightness * (135 + 100 * std::cos(hue + 2 * M_PI / 3 * channel));
      }
    }
  };
  constexpr double golden_angle = 2.39996;  // keeps any number of hues apart
  for (size_t i = 0; i < points.count; ++i)
    mark(points[i], points.count < 20000 ? 1 : 0, golden_angle * labels[i], 1);
  for (size_t first = 0; first < centres.size(); first += points.width) mark(&centres[first], 3, 0, 0);
  return picture;
}
