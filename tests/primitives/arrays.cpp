#include "arrays.hpp"

testing::AssertionResult test::same_bytes(const void* got, const void* expected, size_t count,
                                          size_t element_size) {
  if (std::memcmp(got, expected, count * element_size) == 0) return testing::AssertionSuccess();
  for (size_t index = 0;; ++index) {
    unsigned long long got_bits = 0, expected_bits = 0;
    std::memcpy(&got_bits, static_cast<const char*>(got) + index * element_size, element_size);
    std::memcpy(&expected_bits, static_cast<const char*>(expected) + index * element_size, element_size);
    if (got_bits == expected_bits) continue;
    return testing::AssertionFailure()
           << clkit::format("element %zu is %#llx, not %#llx", index, got_bits, expected_bits);
  }
}
