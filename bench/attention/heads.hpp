#pragma once

#include "../../src/attention/attention.hpp"

#include <harness/parts.hpp>

struct Heads {
  Heads(bench::Bench& bench, const Sizes& sizes)
      : problem(random_problem(bench.random(), sizes)), arrays(upload(bench.queue(), problem)) {
    bench::poison(bench.queue(), arrays.out);
    for (const size_t row : bench::some_places(sizes.heads * sizes.queries, 16))
      expected.emplace_back(problem, row);
  }

  clkit::Verdict verify(const std::vector<clkit::half>& got, bool on_tensor_cores) const {
    clkit::Comparison comparison;
    for (const ExpectedRow& row : expected)
      row.compare(comparison, &got[row.row() * problem.sizes.width], on_tensor_cores);
    return comparison;
  }

  Problem problem;
  Arrays arrays;
  std::vector<ExpectedRow> expected;
};
