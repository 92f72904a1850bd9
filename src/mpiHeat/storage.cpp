#include "storage.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/base/text.hpp>

Storage::Storage(const Triple& block_size) : size(block_size), row(clkit::round_up(size[0] + 2, alignment)) {
  // A row's left ghost is the last element of the row before it.
  if (1.0 * row * (size[1] + 2) * (size[2] + 3) > INT32_MAX) {
    throw clkit::InputError(clkit::concat("a block of ", size[2], "x", size[1], "x", size[0],
                                          " cells is over the limit of 2^31 for one rank; use more ranks"));
  }
  plane = row * (size[1] + 2);
  first = plane + row + alignment;
}
