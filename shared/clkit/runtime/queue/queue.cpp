// Launches and ordering. Transfers are in transfer.cpp.

#include <clkit/runtime/queue.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/debug/mode.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/program/kernel_state.hpp>
#include <clkit/runtime/queue/queue_state.hpp>

#include <cstdio>

namespace clkit {

detail::QueueState::QueueState(const Device& owner, Profiling profiling)
    : device(owner), timeline(open_timeline(owner)), timed(profiling == Profiling::on || timeline) {
  cl_int status;
  handle = QueueHandle(
      clCreateCommandQueue(device.context(), device.get(), timed ? CL_QUEUE_PROFILING_ENABLE : 0, &status));
  if (status != CL_SUCCESS) throw_status(status, "make a queue on " + device.name());
}

detail::QueueState::~QueueState() {
  settle();
  if (safe_to_wait(device)) clFinish(handle.get());
}

std::unique_lock<std::mutex> detail::QueueState::settle() {
  std::unique_lock<std::mutex> lock(order_mutex);
  if (const auto event = std::exchange(latest, {}).lock()) event->settle();
  return lock;
}

Event detail::start_kernel(const Queue& queue, const Kernel& kernel, const Grid& grid,
                           Span<const Argument> arguments) {
  KernelState& state = kernel.state();
  const std::lock_guard<std::mutex> lock(state.mutex);
  const std::vector<MemoryHandle> sub_buffers = bind_arguments(kernel, arguments);
  if (grid.empty()) return {};

  const auto call = [&](cl_command_queue handle, cl_event* event) {
    return clEnqueueNDRangeKernel(handle, state.handle.get(), grid.dimensions, nullptr, grid.items.data(),
                                  grid.group[0] != 0 ? grid.group.data() : nullptr, 0, nullptr, event);
  };
  try {
    return enqueue(queue, {Category::kernel, state.name.c_str()}, call,
                   [&] { return concat("run ", state.name, " on ", describe(grid)); });
  } catch (const Error& failure) {
    // Where the driver understates the kernel's limit, plan_grid() has let it try.
    if (grid.group[0] * grid.group[1] * grid.group[2] <= state.max_group_size) throw;
    throw Error(concat(failure.what(), " This kernel's limit is ", state.max_group_size,
                       " (CL_KERNEL_WORK_GROUP_SIZE)."),
                failure.code());
  }
}

Queue::Queue(const Device& device, Profiling profiling)
    : state_(std::make_shared<detail::QueueState>(device, profiling)) {}

Event Queue::launch(const Kernel& kernel, const Range& range, Span<const detail::Argument> arguments) const {
  const detail::KernelState& state = kernel.state();
  if (state.device != device())
    detail::require_same_device(device(), state.device, ("kernel " + state.name).c_str());
  const detail::Grid grid = detail::plan_grid(state, range);

  if (state.facts.prints) std::fflush(stdout);
  Event event = detail::debugging() ? detail::checked_launch(*this, kernel, grid, arguments)
                                    : detail::start_kernel(*this, kernel, grid, arguments);

  // A driver holds printf's output until the kernel ends, and drops it if the process ends first.
  if (state.facts.prints && detail::safe_to_wait(device())) finish();
  return event;
}

const Queue& Queue::after(const std::vector<Event>& events) const {
  std::vector<cl_event> handles;
  for (const Event& event : events) {
    const std::optional<Device> owner = event.device();
    if (!owner) continue;
    detail::require_same_device(device(), *owner, "an event");
    event.flush();  // or this queue could wait for a command that is never sent
    if (cl_event handle = event.get()) handles.push_back(handle);
  }
  if (handles.empty()) return *this;

  const std::unique_lock<std::mutex> lock = state_->settle();
  check(clEnqueueBarrierWithWaitList(state_->handle.get(), handles.size(), handles.data(), nullptr),
        "wait for events");
  return *this;
}

Event Queue::marker() const {
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(get(), 0, nullptr, &event), "mark the queue");
  return {device(), event};
}

void Queue::flush() const { check(clFlush(get()), "flush the queue"); }

void Queue::finish() const {
  std::unique_lock<std::mutex> lock = state_->settle();
  const std::vector<detail::Suspect> suspects = std::exchange(state_->unchecked, {});
  lock.unlock();
  check(clFinish(state_->handle.get()), "finish the queue's work");
  detail::check_guard_zones(suspects);
}

const Device& Queue::device() const { return state_->device; }

// The caller may be about to add a command of their own.
cl_command_queue Queue::get() const {
  state_->settle();
  return state_->handle.get();
}

}  // namespace clkit
