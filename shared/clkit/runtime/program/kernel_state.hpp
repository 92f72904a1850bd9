#pragma once

#include <clkit/runtime/kernel.hpp>
#include <clkit/runtime/queue/argument.hpp>
#include <clkit/runtime/queue/launch_history.hpp>
#include <clkit/runtime/range.hpp>

#include <mutex>

namespace clkit::detail {

/// What a launch must know about the kernel's source.
struct SourceFacts {
  bool prints = false;      // it calls printf
  bool asserts = false;     // it has a CLKIT_ASSERT that is compiled in
  bool in_library = false;  // it is one of the library's files, or stands in for one
};

inline bool only_reads(const Parameter& parameter) {
  return parameter.is_const || parameter.kind == Parameter::Kind::constant;
}

class OffsetKernels;
struct Recipe;

struct KernelState {
  KernelState(const Device& owner, KernelHandle adopted, std::vector<Parameter> declared, SourceFacts source);

  std::string signature() const;

  Device device;
  KernelHandle handle;
  std::string name;
  std::vector<Parameter> parameters;
  size_t max_group_size;
  Range::Sizes required_group;  // zeros without reqd_work_group_size
  uint64_t local_memory;
  SourceFacts facts;
  std::shared_ptr<OffsetKernels> offset_kernels;  // its program's
  bool takes_offsets = false;                     // it is itself one of those
  std::shared_ptr<Recipe> recipe;                 // its program's, or null

  /// Held from the first argument to the launch: clSetKernelArg is not thread-safe.
  std::mutex mutex;
  std::optional<LaunchHistory> history;  // where the driver compiles at launch
};

/// A Range, made concrete for one kernel. A group of zeros leaves the choice to the driver.
struct Grid {
  int dimensions;
  Range::Sizes items, group;

  bool empty() const { return items[0] == 0 || items[1] == 0 || items[2] == 0; }
};

/// Chooses the groups and checks them against every limit.
Grid plan_grid(const KernelState& kernel, const Range& range);
std::string describe(const Grid& grid);

/// Throws unless the arguments suit the signature.
void check_arguments(const KernelState& kernel, Span<const Argument> arguments);

/// Checks the arguments too, converts the numbers, and sets them.
/// Returns the sub-buffers among them, which must live until the kernel is enqueued.
std::vector<MemoryHandle> bind_arguments(const KernelState& kernel, Span<const Argument> arguments);

}  // namespace clkit::detail
