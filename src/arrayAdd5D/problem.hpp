// The two arrays, from files or at random, and their sum on the host.
#pragma once

#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>

constexpr size_t axes = 5;

struct Settings {
  std::string a, b, output, type = "float32";
  std::vector<size_t> shape, shape_b, permute_b;
  bool explain = false, sweep = false;
};

template <class T>
struct Problem {
  Problem(clkit::Sample& sample, const Settings& settings);

  std::vector<T> sum_on_host() const;

  std::vector<T> a, b;
  clkit::Shape shape;                // of the result, as NumPy would give it
  clkit::Layout a_layout, b_layout;  // broadcast to it, with axes of length 1 in front to make five
};

/// Whether to add int32 values: --type says so, or both files hold integers.
bool adds_integers(const Settings& settings);
