#pragma once

#include <clkit/runtime/queue.hpp>

#include <map>
#include <mutex>

namespace clkit::detail {

struct QueueState {
  QueueState(const Device& owner, QueueHandle adopted) : device(owner), handle(std::move(adopted)) {}
  ~QueueState();

  Device device;
  QueueHandle handle;

  // The algorithms' memory, which Workspace hands out.
  std::recursive_mutex scratch_mutex;
  std::vector<Buffer<uint8_t>> scratch;
  size_t scratch_in_use = 0;
  std::map<std::string, Buffer<uint8_t>> kept;
};

/// Every command goes to the driver through here. `call(queue, &event)` enqueues it, and
/// `action()` says what it was, should it fail.
template <class Call, class Action>
Event enqueue(const Queue& queue, Call call, Action action) {
  cl_event event = nullptr;
  const cl_int status = call(queue.get(), &event);
  if (status != CL_SUCCESS) throw_status(status, action());
  return {queue.device(), event};
}

}  // namespace clkit::detail
