#pragma once

#include <harness/opencl.hpp>

/// Random values in ordinary memory, which go to the device or come back from it.
struct Transfer {
  std::vector<uint32_t> values;
  bool to_device;
};
