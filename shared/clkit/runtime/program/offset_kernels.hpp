// A sub-buffer must start at a multiple of 128 bytes or more. For a slice that does not, a program is
// compiled once more, with a hidden offset for each pointer.
#pragma once

#include <clkit/runtime/program/build.hpp>

namespace clkit::detail {

/// Runs in a kernel's place, on the same arguments.
struct OffsetKernel {
  Kernel kernel;
  std::vector<size_t> alignments;  // for each parameter: the bytes that its offset must be a multiple of
};

/// The second form of one program's kernels. Any thread may use it.
class OffsetKernels {
 public:
  /// For a program that was compiled from `text`.
  OffsetKernels(const Build& original, std::string text);
  /// For one that was loaded.
  OffsetKernels(const Build& original, SavedOffsets saved);

  /// Null if this kernel has no such form. The first call compiles.
  const OffsetKernel* find(const KernelState& original);
  SavedOffsets save();

 private:
  bool prepare();
  std::optional<OffsetKernel> make(const KernelState& original) const;

  std::mutex mutex_;
  Build build_;
  Signatures signatures_;
  std::string text_;  // empty once it has been compiled
  SavedOffsets saved_;
  std::optional<bool> is_built_;
  std::map<std::string, std::optional<OffsetKernel>> kernels_;
};

}  // namespace clkit::detail
