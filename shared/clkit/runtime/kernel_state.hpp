#pragma once

#include <clkit/runtime/argument.hpp>
#include <clkit/runtime/kernel.hpp>
#include <clkit/runtime/range.hpp>

#include <mutex>

namespace clkit::detail {

struct KernelState {
  /// `source` is the program's expanded text.
  KernelState(const Device& owner, KernelHandle adopted, const std::string& source);

  Device device;
  KernelHandle handle;
  std::string name;
  std::vector<Parameter> parameters;
  size_t max_group_size;
  Range::Sizes required_group;  // zeros without reqd_work_group_size
  uint64_t local_memory;
  bool prints;  // its program calls printf

  /// Held from the first argument to the launch: clSetKernelArg is not thread-safe.
  std::mutex mutex;
};

/// A Range, made concrete for one kernel. A group of zeros leaves the choice to the driver.
struct Grid {
  int dimensions;
  Range::Sizes items, group;
};

/// Chooses the groups and checks them against every limit.
Grid plan_grid(const KernelState& kernel, const Range& range);
std::string describe(const Grid& grid);

/// Checks the arguments against the signature, converts the numbers, and sets them.
void bind_arguments(const Kernel& kernel, Span<const Argument> arguments);

}  // namespace clkit::detail
