// The host's side: the points, their picture, and the checks.
#pragma once

#include <clkit/io/picture.hpp>
#include <clkit/sample.hpp>

/// Moved to have a mean of 0, and scaled to lie within 1 of it, so that floats lose little.
struct Points {
  explicit Points(const clkit::HostArray<double>& given);

  const float* operator[](size_t point) const { return &values[point * width]; }
  /// From the places of `values` back to those that were given.
  std::vector<double> restored(const std::vector<float>& places) const;

  size_t count, width;
  std::vector<float> values;
  std::vector<double> mean;
  double scale = 0;
};

clkit::HostArray<double> blobs(clkit::Random& random, size_t count, size_t width, size_t clusters);

/// The sum of the squared distances from the points to their centres.
double inertia(const Points& points, const std::vector<uint32_t>& labels, const std::vector<float>& centres);

clkit::Verdict check_labels(const Points& points, const std::vector<size_t>& which,
                            const std::vector<uint32_t>& labels, const std::vector<float>& centres);
clkit::Verdict check_centres(const Points& points, const std::vector<uint32_t>& labels,
                             const std::vector<float>& centres);

/// The first two coordinates, with a colour for each cluster.
clkit::Picture draw(const Points& points, const std::vector<uint32_t>& labels,
                    const std::vector<float>& centres);
