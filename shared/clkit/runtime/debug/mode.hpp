#pragma once

namespace clkit::detail {

/// Whether buffers have guard zones and launches are checked: in the debug build, unless
/// CLKIT_DEBUG says otherwise.
bool debugging();

/// Whether kernels are compiled and launched so that gdb can stop in them: CLKIT_DEBUG=gdb.
bool debugging_in_gdb();

}  // namespace clkit::detail
