#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

using bench::read_part;
using bench::ReadPart;
using clkit::Comparison;

/// Of `count` floats from -1 to 1, `step` apart. Its rounding may add up as a random walk does.
void compare_sum(Comparison& comparison, const ReadPart& read, size_t index, const float* first, size_t count,
                 size_t step) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += first[i * step];
  comparison.add(index, read_part<float>(read, index, 1)[0], sum, 2e-7 * count + 1e-6);
}

void compare_front(Comparison& comparison, const Problem& p, const ReadPart& read, size_t row, size_t count,
                   float sign) {
  const float* line = p.x + row * p.columns;
  std::vector<uint32_t> order(p.columns);
  std::iota(order.begin(), order.end(), 0);
  std::partial_sort(order.begin(), order.begin() + count, order.end(), [&](uint32_t a, uint32_t b) {
    return std::pair(sign * line[a], a) < std::pair(sign * line[b], b);
  });
  const std::vector<float> values = read_part<float>(read, row * count, count);
  const std::vector<uint32_t> indices = read_part<uint32_t>(read, (p.rows + row) * count, count);
  for (size_t i = 0; i < count; ++i) {
    comparison.add(i, values[i], line[order[i]]);
    comparison.add_exact(i, indices[i], order[i]);
  }
}

/// The centres in y, moved once. A point nearly halfway between two may go to either.
void compare_centres(Comparison& comparison, const Problem& p, const ReadPart& read) {
  std::vector<double> sums(centre_count * coordinates), counts(centre_count);
  std::vector<float> across(sums.size()), distances(centre_count);
  for (size_t i = 0; i < across.size(); ++i)
    across[i % coordinates * centre_count + i / coordinates] = p.y[i];
  for (const float* point = p.x; point < p.x + p.rows * coordinates; point += coordinates) {
    std::fill(distances.begin(), distances.end(), 0);
    for (size_t j = 0; j < coordinates; ++j) {
      const float own = point[j], *row = &across[j * centre_count];
      for (size_t k = 0; k < centre_count; ++k) distances[k] += (own - row[k]) * (own - row[k]);
    }
    const size_t label = std::min_element(distances.begin(), distances.end()) - distances.begin();
    ++counts[label];
    for (size_t j = 0; j < coordinates; ++j) sums[label * coordinates + j] += point[j];
  }
  const std::vector<float> got = read_part<float>(read, 0, sums.size());
  for (size_t i = 0; i < sums.size(); ++i) {
    const double count = counts[i / coordinates];
    if (count > 0) comparison.add(i, got[i], sums[i] / count, count < 100 ? 1e-5 : 4 / count);
  }
}

void compare(Comparison& comparison, const Problem& p, const ReadPart& read) {
  const size_t size = p.rows * p.columns;
  if (p.name == "kmeans-step") return compare_centres(comparison, p, read);
  if (p.name == "top-k") return compare_front(comparison, p, read, 0, top_count, -1);
  if (p.name == "reduce-fused") {
    double sum = 0;
    for (size_t i = 0; i < size; ++i) sum += std::pow(1.0 * p.x[i] - p.y[i], 2);
    return comparison.add(0, read_part<float>(read, 0, 1)[0], sum, 1e-4 * sum);
  }
  for (const size_t i : bench::some_places(size, 64)) {
    const size_t row = i / p.columns, column = i % p.columns;
    const float* line = p.x + row * p.columns;
    if (p.name == "reduce-rows") compare_sum(comparison, read, row, line, p.columns, 1);
    if (p.name == "reduce-columns") compare_sum(comparison, read, column, p.x + column, p.rows, p.columns);
    if (p.name == "scan-rows") compare_sum(comparison, read, i, line, column + 1, 1);
    if (p.name == "scan-columns") compare_sum(comparison, read, i, p.x + column, row + 1, p.columns);
    if (p.name == "sort-rows") compare_front(comparison, p, read, row, p.columns, 1);
    if (p.name == "argmin-short")
      comparison.add_exact<size_t>(row, read_part<uint32_t>(read, row, 1)[0],
                                   std::min_element(line, line + p.columns) - line);
    if (clkit::starts_with(p.name, "map"))
      comparison.add(i, read_part<float>(read, i, 1)[0], 2.0 * p.x[i] + std::tanh(1.0 * p.y[i]) * p.y[i],
                     1e-6);
  }
}

}  // namespace

Problem::Verify check_of(const Problem& problem) {
  return [&problem](const ReadPart& read) -> clkit::Verdict {
    Comparison comparison;
    compare(comparison, problem, read);
    return comparison;
  };
}
