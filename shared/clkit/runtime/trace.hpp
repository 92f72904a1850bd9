#pragma once

#include <string>

namespace clkit {

/// Starts a Chrome trace, for https://ui.perfetto.dev, of all builds and of the queues made from now on.
/// CLKIT_TRACE=FILE does the same with no call. "%p" in the name stands for the process's id.
void start_trace(const std::string& path);

/// Waits for the traced commands, completes the file and prints a summary to stderr. The end of the
/// process does this too. Without a trace it does nothing.
void stop_trace();

}  // namespace clkit
