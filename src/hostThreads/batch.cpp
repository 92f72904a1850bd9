#include "batch.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace {

constexpr double most_eccentric = 0.8;

clkit::Mapping<float> pinned_array(const clkit::Queue& queue, size_t count) {
  return queue.map(clkit::Buffer<float>(queue.device(), count, clkit::Memory::pinned));
}

/// Halley's method, from another start than the kernel's.
double eccentric_anomaly(double mean, double eccentricity) {
  double anomaly = mean, change = 1;
  while (std::fabs(change) > 1e-4) {  // the error is then about the cube of this
    const double sine = eccentricity * std::sin(anomaly), slope = 1 - eccentricity * std::cos(anomaly);
    const double residual = anomaly - sine - mean;
    change = residual / (slope - residual * sine / (2 * slope));
    anomaly -= change;
  }
  return anomaly;
}

}  // namespace

Batch::Batch(const clkit::Queue& queue, clkit::Kernel kernel, size_t lanes, size_t count, uint64_t seed)
    : kernel_(std::move(kernel)),
      lanes_(lanes),
      seed_(seed),
      orbits_(pinned_array(queue, 2 * count)),
      anomalies_(pinned_array(queue, count)),
      device_orbits_(queue.device(), 2 * count),
      device_anomalies_(queue.device(), count),
      expected_(count) {}

void Batch::make_orbits() const {
  clkit::Random random(seed_);
  const size_t count = anomalies_.size();
  for (size_t i = 0; i < count; ++i) {
    orbits_[i] = random.real(0, 2 * M_PI);
    orbits_[count + i] = random.real(0, most_eccentric);
  }
}

clkit::Event Batch::enqueue(const clkit::Queue& queue) const {
  const size_t vectors = anomalies_.size() / lanes_;
  queue.write_async(orbits_, device_orbits_);
  queue.run(kernel_, clkit::cover(vectors), device_orbits_, device_anomalies_, vectors);
  return queue.read_async(device_anomalies_, anomalies_);
}

double Batch::solve_on_host() {
  const double start = clkit::now();
  make_orbits();
  const size_t count = expected_.size();
  for (size_t i = 0; i < count; ++i) expected_[i] = eccentric_anomaly(orbits_[i], orbits_[count + i]);
  return clkit::now() - start;
}

void Batch::check(clkit::Comparison& comparison) const {
  // The residual is rounded a few times at sizes up to 2 pi, and divided by a slope of at least 1 - e.
  constexpr double allowed_error = 8 * FLT_EPSILON / (1 - most_eccentric);
  for (size_t i = 0; i < expected_.size(); ++i) comparison.add(i, anomalies_[i], expected_[i], allowed_error);
}

void Batch::poison(const clkit::Sample& sample) const {
  std::fill(orbits_.begin(), orbits_.end(), NAN);
  std::fill(anomalies_.begin(), anomalies_.end(), NAN);
  sample.poison(device_orbits_);
  sample.poison(device_anomalies_);
  sample.queue().finish();
}
