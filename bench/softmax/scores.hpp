#pragma once

#include "../../src/softmax/reference.hpp"

#include <harness/parts.hpp>

struct Scores {
  Scores(bench::Bench& bench, size_t row_length)
      : columns(row_length),
        rows(clkit::divide_up(bench.size({1 << 12, 1 << 24, 1 << 27}), columns)),
        values(bench.random().uniform<float>(rows * columns, -10, 10)),
        device_in(bench.queue().upload(values)),
        device_out(bench::output<float>(bench.queue(), values.size())) {}

  clkit::Verdict verify(const bench::ReadPart& read) const {
    clkit::Comparison comparison;
    for (const size_t row : bench::some_places(rows, 16)) {
      const std::vector<float> got = bench::read_part<float>(read, row * columns, columns);
      compare_row(comparison, row * columns, &values[row * columns], got.data(), columns);
    }
    return comparison;
  }

  size_t columns, rows;
  std::vector<float> values;
  clkit::Buffer<float> device_in, device_out;
};
