#pragma once

#include <clkit/runtime/queue.hpp>

namespace clkit::detail {

struct Grid;

/// A buffer that a launch may have overrun.
struct Suspect {
  std::string launch;  // "scale, on 1024 work-items in groups of 256,"
  Parameter parameter;
  RawBuffer buffer;
};

/// The debug build's launch. Waits for the kernel, and throws if it faulted, failed an assertion or
/// wrote outside a buffer.
Event checked_launch(const Queue& queue, const Kernel& kernel, const Grid& grid,
                     Span<const Argument> arguments);

/// Throws for the first suspect that was overrun.
void check_guard_zones(const std::vector<Suspect>& suspects);

}  // namespace clkit::detail
