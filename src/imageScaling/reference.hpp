// The filters on the host, in double and not rounded. Pictures are RGBA.
#pragma once

#include <clkit/base/vector_types.hpp>
#include <clkit/io/picture.hpp>

enum class Method { nearest, linear, cubic };

/// These rows of a result that is `width` wide. `ratio` is the kernels'.
std::vector<double> scale_on_host(const clkit::Picture& picture, Method method, size_t width,
                                  clkit::float2 ratio, const std::vector<size_t>& rows);

/// The length of each axis of the colour table.
constexpr size_t table_side = 17;

/// A look of old film: more contrast, less colour, teal shadows and warm highlights.
std::vector<clkit::uchar4> make_colour_table();
std::vector<double> grade_on_host(const std::vector<uint8_t>& values,
                                  const std::vector<clkit::uchar4>& table);
