// The transform on the host, as products of matrices in double. Nothing is rounded.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

/// A number for each coefficient, as in dct.cl.
using Table = std::array<float, 64>;

/// The steps of JPEG's quantiser for brightness, at a quality from 1 to 100.
Table quantiser_steps(int quality);

/// Both take whole bands of 8 rows, each row `width` long.
std::vector<double> encode_on_host(const std::vector<uint8_t>& values, size_t width, const Table& steps);
std::vector<double> decode_on_host(const std::vector<int16_t>& levels, size_t width, const Table& steps);
