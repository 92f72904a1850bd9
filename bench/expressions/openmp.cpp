#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>

#include <omp.h>

namespace {

void put_index(float* out, uint32_t index) { std::memcpy(out, &index, sizeof index); }

void map(const Problem& p, float* out) {
#pragma omp parallel for simd
  for (size_t i = 0; i < p.rows * p.columns; ++i) out[i] = 2 * p.x[i] + std::tanh(p.y[i]) * p.y[i];
}

void reduce_rows(const Problem& p, float* out) {
#pragma omp parallel for
  for (size_t row = 0; row < p.rows; ++row) {
    out[row] = std::accumulate(p.x + row * p.columns, p.x + (row + 1) * p.columns, 0.0f);
  }
}

void reduce_columns(const Problem& p, float* out) {
  std::fill_n(out, p.columns, 0);
#pragma omp parallel for reduction(+ : out[:p.columns])
  for (size_t row = 0; row < p.rows; ++row) {
#pragma omp simd
    for (size_t i = 0; i < p.columns; ++i) out[i] += p.x[row * p.columns + i];
  }
}

void reduce_fused(const Problem& p, float* out) {
  double total = 0;
#pragma omp parallel for reduction(+ : total)
  for (size_t row = 0; row < p.rows; ++row) {
    float sum = 0;
    for (size_t i = row * p.columns; i < (row + 1) * p.columns; ++i)
      sum += (p.x[i] - p.y[i]) * (p.x[i] - p.y[i]);
    total += sum;
  }
  out[0] = total;
}

void argmin_short(const Problem& p, float* out) {
#pragma omp parallel for
  for (size_t row = 0; row < p.rows; ++row) {
    const float* line = p.x + row * p.columns;
    put_index(out + row, std::min_element(line, line + p.columns) - line);
  }
}

void scan_rows(const Problem& p, float* out) {
#pragma omp parallel for
  for (size_t row = 0; row < p.rows; ++row) {
    float sum = 0;
#pragma omp simd reduction(inscan, + : sum)
    for (size_t i = row * p.columns; i < (row + 1) * p.columns; ++i) {
      sum += p.x[i];
#pragma omp scan inclusive(sum)
      out[i] = sum;
    }
  }
}

void scan_columns(const Problem& p, float* out) {
#pragma omp parallel
  {
    const size_t first = p.columns * omp_get_thread_num() / omp_get_num_threads();
    const size_t end = p.columns * (omp_get_thread_num() + 1) / omp_get_num_threads();
    std::copy(p.x + first, p.x + end, out + first);
    for (size_t start = p.columns; start < p.rows * p.columns; start += p.columns) {
#pragma omp simd
      for (size_t i = start + first; i < start + end; ++i) out[i] = out[i - p.columns] + p.x[i];
    }
  }
}

void sort_rows(const Problem& p, float* out) {
#pragma omp parallel for
  for (size_t row = 0; row < p.rows; ++row) {
    std::pair<float, uint32_t> pairs[sorted_row];
    for (size_t i = 0; i < sorted_row; ++i) pairs[i] = {p.x[row * sorted_row + i], i};
    std::sort(std::begin(pairs), std::end(pairs));
    for (size_t i = 0; i < sorted_row; ++i) {
      out[row * sorted_row + i] = pairs[i].first;
      put_index(out + (p.rows + row) * sorted_row + i, pairs[i].second);
    }
  }
}

/// Each thread keeps a heap of its best.
void top_k(const Problem& p, float* out) {
  using Entry = std::pair<float, uint32_t>;
  std::vector<Entry> all;
#pragma omp parallel
  {
    std::vector<Entry> heap(top_count, {2, 0});
#pragma omp for nowait
    for (size_t i = 0; i < p.columns; ++i) {
      if (-p.x[i] >= heap[0].first) continue;
      std::pop_heap(heap.begin(), heap.end());
      heap.back() = {-p.x[i], i};
      std::push_heap(heap.begin(), heap.end());
    }
#pragma omp critical
    all.insert(all.end(), heap.begin(), heap.end());
  }
  std::sort(all.begin(), all.end());
  for (size_t i = 0; i < top_count; ++i)
    out[i] = -all[i].first, put_index(out + top_count + i, all[i].second);
}

void kmeans_step(const Problem& p, float* out) {
  float across[coordinates][centre_count], squares[centre_count] = {}, sums[centre_count * coordinates] = {};
  size_t counts[centre_count] = {};
  for (size_t i = 0; i < centre_count * coordinates; ++i) {
    across[i % coordinates][i / coordinates] = p.y[i];
    squares[i / coordinates] += p.y[i] * p.y[i] / 2;
  }
#pragma omp parallel for reduction(+ : sums, counts)
  for (size_t row = 0; row < p.rows; ++row) {
    const float* point = p.x + row * coordinates;
    float distances[centre_count], least = 1e30f;
#pragma omp simd reduction(min : least)
    for (size_t k = 0; k < centre_count; ++k) {
      float distance = squares[k];
      for (size_t j = 0; j < coordinates; ++j) distance -= point[j] * across[j][k];
      distances[k] = distance;
      least = std::min(least, distance);
    }
    const size_t label = std::find(distances, distances + centre_count, least) - distances;
    ++counts[label];
    for (size_t j = 0; j < coordinates; ++j) sums[label * coordinates + j] += point[j];
  }
  for (size_t i = 0; i < centre_count * coordinates; ++i) {
    const size_t centre = i / coordinates;
    out[i] = counts[centre] ? sums[i] / counts[centre] : p.y[i];
  }
}

bench::Contender on_host(const Problem& problem, const clkit::Queue& /*queue*/) {
  static const std::map<std::string, void (*)(const Problem&, float*)> loops = {
      {"map", map},
      {"reduce-rows", reduce_rows},
      {"reduce-columns", reduce_columns},
      {"reduce-fused", reduce_fused},
      {"argmin-short", argmin_short},
      {"scan-rows", scan_rows},
      {"scan-columns", scan_columns},
      {"sort-rows", sort_rows},
      {"top-k", top_k},
      {"kmeans-step", kmeans_step}};
  if (!loops.count(problem.name)) return {};
  return bench::on_host(problem,
                        [&problem, loop = loops.at(problem.name)](float* out) { loop(problem, out); });
}

const bench::Peer<Problem> peer("OpenMP SIMD loop", bench::Runs::on_cpu, on_host);

}  // namespace
