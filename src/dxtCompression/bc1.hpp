// The format: BC1 blocks, and the .dds file that holds them.
#pragma once

#include <clkit/base/vector_types.hpp>
#include <clkit/io/picture.hpp>

#include <array>

/// x holds the two 5:6:5 endpoints, and y two bits for each pixel, row by row from the lowest bits.
using Bc1Block = clkit::uint2;
using Colour = std::array<int, 3>;

/// The four colours that a decoder makes of the endpoints.
std::array<Colour, 4> palette_of(uint32_t endpoints);

/// An RGB picture. The blocks go row by row.
clkit::Picture decompress(const std::vector<Bc1Block>& blocks, size_t width, size_t height);

void save_dds(const std::string& path, const std::vector<Bc1Block>& blocks, size_t width, size_t height);
