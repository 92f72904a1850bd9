#pragma once

#include <clkit/sample.hpp>

/// `count` systems of `length` equations, one system after the other:
/// a[i] x[i - 1] + b[i] x[i] + c[i] x[i + 1] = d[i]. A system's first a and last c are 0.
struct Systems {
  size_t size() const { return count * length; }

  size_t count, length;
  std::vector<float> a, b, c, d;
};

/// Each |b| exceeds |a| + |c| by at least 1, so no method needs to pivot.
Systems random_systems(size_t count, size_t length, clkit::Random& random);

/// In double precision. `x` has room for every unknown.
void solve_on_host(const Systems& systems, std::vector<double>& x);

/// Stores each `width` systems together, row by row. Systems that hold only `padding` fill the last set.
std::vector<float> interleave(const std::vector<float>& values, size_t length, size_t width, float padding);
/// The first `count` systems, one after the other again.
std::vector<float> deinterleave(const std::vector<float>& values, size_t count, size_t length, size_t width);
