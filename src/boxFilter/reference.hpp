#pragma once

#include <clkit/io/picture.hpp>

/// By another method than the kernels': a summed-area table (Crow, 1984).
clkit::Picture box_filter_on_host(const clkit::Picture& picture, int radius);
