// What drivers need of the process that they run in.
#pragma once

#include <string>

namespace clkit::detail {

/// From now on a child of fork() is forked(): it lacks the driver's threads, and would wait for them for
/// ever.
void watch_for_fork();

/// PoCL has no device unless it can write its cache. If it cannot, this says so, and gives it a temporary
/// one.
void replace_unwritable_cache();

/// The folder that PoCL would keep its cache in, if that cannot be written, or else "".
std::string unwritable_cache();

}  // namespace clkit::detail
