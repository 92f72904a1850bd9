#pragma once

namespace clkit::detail {

/// Whether this copy of clkit is inside a shared object, such as a Python module. The process and its signals
/// then belong to the host application.
bool in_shared_object();

}  // namespace clkit::detail
