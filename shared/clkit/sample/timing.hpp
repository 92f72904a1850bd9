#pragma once

#include <clkit/tuning/measure.hpp>

namespace clkit {

/// What one run does, from which its rate follows: Work().bytes(12.0 * n).flops(n).
struct Work {
  /// The least traffic with the device's memory, reads plus writes.
  Work& bytes(double count) { return set(memory_bytes, count); }
  /// Single-precision operations; a multiply-add is two.
  Work& flops(double count) { return set(fp32_operations, count); }
  /// Double-precision operations.
  Work& flops64(double count) { return set(fp64_operations, count); }
  /// The rate to show, in a unit of your own: items(n, "keys").
  Work& items(double count, const char* name) {
    unit = name;
    return set(item_count, count);
  }

  double memory_bytes = 0, fp32_operations = 0, fp64_operations = 0, item_count = 0;
  const char* unit = nullptr;

 private:
  Work& set(double& field, double count) {
    field = count;
    return *this;
  }
};

}  // namespace clkit
