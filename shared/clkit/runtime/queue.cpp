// Launches and ordering. Transfers are in transfer.cpp.

#include <clkit/runtime/queue.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/device_state.hpp>
#include <clkit/runtime/kernel_state.hpp>
#include <clkit/runtime/queue_state.hpp>

#include <cstdio>

namespace clkit {
namespace {

bool safe_to_wait(const Device& device) { return device.state().open_user_events == 0; }

Event enqueue_kernel(const Queue& queue, const detail::KernelState& kernel, const detail::Grid& grid) {
  const size_t* group = grid.group[0] != 0 ? grid.group.data() : nullptr;
  return detail::enqueue(
      queue,
      [&](cl_command_queue handle, cl_event* event) {
        return clEnqueueNDRangeKernel(handle, kernel.handle.get(), grid.dimensions, nullptr,
                                      grid.items.data(), group, 0, nullptr, event);
      },
      [&] {
        const bool above_promise = grid.group[0] * grid.group[1] * grid.group[2] > kernel.max_group_size;
        return concat("run ", kernel.name, " on ", describe(grid),
                      above_promise ? concat(", above this kernel's limit of ", kernel.max_group_size) : "");
      });
}

}  // namespace

detail::QueueState::~QueueState() {
  if (safe_to_wait(device)) clFinish(handle.get());
}

Queue::Queue(const Device& device, Profiling profiling) {
  const cl_command_queue_properties properties = profiling == Profiling::on ? CL_QUEUE_PROFILING_ENABLE : 0;
  cl_int status;
  detail::QueueHandle handle(clCreateCommandQueue(device.context(), device.get(), properties, &status));
  if (status != CL_SUCCESS) throw_status(status, "make a queue on " + device.name());
  state_ = std::make_shared<detail::QueueState>(device, std::move(handle));
}

Event Queue::launch(const Kernel& kernel, const Range& range, Span<const detail::Argument> arguments) const {
  detail::KernelState& state = kernel.state();
  if (state.device != device())
    detail::require_same_device(device(), state.device, ("kernel " + state.name).c_str());
  const detail::Grid grid = detail::plan_grid(state, range);

  std::unique_lock<std::mutex> lock(state.mutex);
  detail::bind_arguments(kernel, arguments);
  if (range.empty()) return {};
  if (state.prints) std::fflush(stdout);
  Event event = enqueue_kernel(*this, state, grid);
  lock.unlock();

  // A driver holds printf's output until the kernel ends, and drops it if the process ends first.
  if (state.prints && safe_to_wait(device())) finish();
  return event;
}

const Queue& Queue::after(const std::vector<Event>& events) const {
  std::vector<cl_event> handles;
  for (const Event& event : events) {
    if (!event.get()) continue;
    detail::require_same_device(device(), *event.device(), "an event");
    event.flush();  // or this queue could wait for a command that is never sent
    handles.push_back(event.get());
  }
  if (!handles.empty()) {
    check(clEnqueueBarrierWithWaitList(get(), handles.size(), handles.data(), nullptr), "wait for events");
  }
  return *this;
}

Event Queue::marker() const {
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(get(), 0, nullptr, &event), "mark the queue");
  return {device(), event};
}

void Queue::flush() const { check(clFlush(get()), "flush the queue"); }

void Queue::finish() const { check(clFinish(get()), "finish the queue's work"); }

const Device& Queue::device() const { return state_->device; }

cl_command_queue Queue::get() const { return state_->handle.get(); }

}  // namespace clkit
