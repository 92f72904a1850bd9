// What the GoogleTest programs share. A suite whose name ends in "Kernels" runs once for each
// shape of kernel (CLKIT_TARGET) that the device can take.
#pragma once

#include <clkit/test.hpp>

namespace test {

using namespace clkit::test;

/// Every length up to 9, those around each power of two, and a run that grows by a tenth, up to `most`.
inline std::vector<size_t> awkward_sizes(size_t most) {
  std::vector<size_t> sizes;
  for (size_t size = 0; size <= most; size += size / 10 + 1) sizes.push_back(size);
  for (size_t power = 16; power < most; power *= 2) sizes.insert(sizes.end(), {power - 1, power, power + 1});
  return sizes;
}

}  // namespace test
