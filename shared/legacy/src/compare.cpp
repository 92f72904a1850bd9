#include "support.hpp"

#include <algorithm>

using clkit::legacy::to_bool;

namespace {

// Callers that pass an epsilon of 0 depend on this.
constexpr float least_epsilon = 1e-3f;

template <class T, class Predicate>
unsigned int count_bad(const T* reference, const T* data, unsigned int count, const Predicate& is_good) {
  unsigned int bad = 0;
  for (unsigned int i = 0; i < count; ++i) {
    bad += !is_good(fabsf(static_cast<float>(reference[i]) - static_cast<float>(data[i])));
  }
  return bad;
}

template <class T>
shrBOOL mostly_close(const T* reference, const T* data, unsigned int count, float epsilon, float threshold) {
  if (epsilon < 0) return shrFALSE;
  const float limit = std::max(epsilon, least_epsilon);
  const unsigned int bad = count_bad(reference, data, count, [&](float error) { return error < limit; });
  if (bad > 0)
    shrLog("\n    %u of %u elements (%.2f%%) differ by %g or more\n", bad, count, 100.0 * bad / count, limit);
  return to_bool(threshold == 0 ? bad == 0 : bad < count * threshold);
}

}  // namespace

shrBOOL shrComparef(const float* reference, const float* data, unsigned int count) {
  return to_bool(std::equal(reference, reference + count, data));
}

shrBOOL shrComparei(const int* reference, const int* data, unsigned int count) {
  return to_bool(std::equal(reference, reference + count, data));
}

shrBOOL shrCompareub(const unsigned char* reference, const unsigned char* data, unsigned int count) {
  return to_bool(std::equal(reference, reference + count, data));
}

shrBOOL shrComparefe(const float* reference, const float* data, unsigned int count, float epsilon) {
  const auto is_good = [&](float error) { return error <= epsilon; };
  return to_bool(epsilon >= 0 && count_bad(reference, data, count, is_good) == 0);
}

shrBOOL shrCompareube(const unsigned char* reference, const unsigned char* data, unsigned int count,
                      float epsilon) {
  return mostly_close(reference, data, count, epsilon, 0);
}

shrBOOL shrComparefet(const float* reference, const float* data, unsigned int count, float epsilon,
                      float threshold) {
  return mostly_close(reference, data, count, epsilon, threshold);
}

shrBOOL shrCompareuit(const unsigned int* reference, const unsigned int* data, unsigned int count,
                      float epsilon, float threshold) {
  return mostly_close(reference, data, count, epsilon, threshold);
}

shrBOOL shrCompareubt(const unsigned char* reference, const unsigned char* data, unsigned int count,
                      float epsilon, float threshold) {
  return mostly_close(reference, data, count, epsilon, threshold);
}

shrBOOL shrCompareL2fe(const float* reference, const float* data, unsigned int count, float epsilon) {
  double error_squares = 0, reference_squares = 0;
  for (unsigned int i = 0; i < count; ++i) {
    const double wanted = reference[i], error = wanted - data[i];
    error_squares += error * error;
    reference_squares += wanted * wanted;
  }
  return to_bool(reference_squares >= 1e-7 && sqrt(error_squares / reference_squares) < epsilon);
}

int shrDiffArray(const float* a, const float* b, int count) {
  return count_bad(a, b, std::max(count, 0), [](float error) { return error <= 1e-5f; });
}
