// A driver's threads crash if they still work while the process destroys the driver's static objects.
// atexit() alone is too late: PoCL's compiler goes on making such objects, and the newest are destroyed
// first. Only the thread-local objects of the thread that exits come before them all.
#pragma once

#include <clkit/runtime/queue.hpp>

namespace clkit::detail {

/// Has the end of the process drain this queue, be it global or never freed.
void drain_at_exit(const std::shared_ptr<QueueState>& queue);

/// The state of one of those queues, if it lives.
std::shared_ptr<QueueState> find_queue(cl_command_queue handle);

/// For a launch that compiles, in case it is this thread that calls exit().
void wait_at_thread_end(const Event& launch);

}  // namespace clkit::detail
