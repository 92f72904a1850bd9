#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

constexpr size_t most_dimensions = 19;

/// 32 for each dimension.
std::vector<uint32_t> direction_numbers(size_t dimensions);

/// Fills a row of `pitch` coordinates for each dimension, one point after the other.
void sobol_on_host(const std::vector<uint32_t>& directions, size_t pitch, std::vector<float>& points);
