// NVIDIA's compiler targets sm_90, and so rejects Hopper's own instructions, such as wgmma. A kernel
// hides each of them behind a marked comment in its `asm`. The PTX is then edited and built again.
#pragma once

#include <clkit/runtime/device.hpp>

namespace clkit::detail {

/// Whether this source, or this PTX, has instructions that need the second build on this device.
bool needs_sm90a(const Device& device, const std::string& source);

/// The first build's PTX, with the new target and its hidden instructions uncovered. Throws Unsupported if
/// it comes from a driver that is too old for them.
std::string ptx_for_sm90a(std::string ptx);

/// Builds the first build's PTX again, with its hidden instructions. Appends to `log`.
/// Throws Unsupported if the driver refuses.
ProgramHandle rebuild_for_sm90a(const Device& device, std::string ptx, const std::string& options,
                                std::string& log);

}  // namespace clkit::detail
