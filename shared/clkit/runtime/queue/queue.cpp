// Launches and ordering. Transfers are in transfer.cpp.

#include <clkit/runtime/queue.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/debug/mode.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/program/kernel_state.hpp>
#include <clkit/runtime/program/recipe.hpp>
#include <clkit/runtime/queue/exit.hpp>
#include <clkit/runtime/queue/queue_state.hpp>
#include <clkit/runtime/queue/refusal.hpp>
#include <clkit/runtime/queue/slices.hpp>

#include <cstdio>

namespace clkit {
namespace {

bool blames_the_kernel(cl_int status) {
  return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE ||
         status == CL_INVALID_WORK_ITEM_SIZE || status == CL_INVALID_PROGRAM_EXECUTABLE ||
         status == CL_INVALID_KERNEL || status == CL_INVALID_OPERATION;
}

}  // namespace

detail::QueueState::QueueState(const Device& owner, Profiling profiling)
    : device(owner), timeline(open_timeline(owner)), makes_events(profiling == Profiling::on || timeline) {
  cl_int status;
  handle = QueueHandle(clCreateCommandQueue(device.context(), device.get(),
                                            makes_events ? CL_QUEUE_PROFILING_ENABLE : 0, &status));
  if (status != CL_SUCCESS) throw_status(status, "make a queue on " + device.name());
  ++device.state().queues;
}

detail::QueueState::QueueState(const Device& owner, QueueHandle theirs)
    : device(owner), adopted(true), makes_events(true), handle(std::move(theirs)), holds(Holds::unknown()) {
  const auto properties =
      query_value<cl_command_queue_properties>(clGetCommandQueueInfo, handle.get(), CL_QUEUE_PROPERTIES);
  out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  if (properties & CL_QUEUE_PROFILING_ENABLE) timeline = open_timeline(device);
  ++device.state().queues;
}

detail::QueueState::~QueueState() {
  if (!forked() && !adopted) drain();
  --device.state().queues;
}

void detail::QueueState::separate_commands() const {
  check(clEnqueueBarrierWithWaitList(handle.get(), 0, nullptr, nullptr), "order the queue's commands");
}

std::unique_lock<std::mutex> detail::QueueState::settle() {
  std::unique_lock<std::mutex> lock(order_mutex);
  if (const auto event = std::exchange(latest, {}).lock()) event->settle();
  return lock;
}

Event detail::QueueState::marker() {
  const std::unique_lock<std::mutex> lock = settle();
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(handle.get(), 0, nullptr, &event), "mark the queue");
  return Event(std::make_shared<EventState>(device, holds, EventHandle(event)));
}

bool detail::QueueState::is_held() {
  std::unique_lock<std::mutex> lock(order_mutex);
  if (holds.any_open(device) || !stuck.done()) return true;
  if (holds.certainly_none(device)) return false;
  lock.unlock();

  // Only a trial shows the user events of the bare API.
  const Event trial = marker();
  if (ends_soon(trial)) return false;
  lock.lock();
  stuck = trial;
  return true;
}

void detail::QueueState::drain() noexcept {
  if (adopted) {
    cl_event end = nullptr;
    if (clEnqueueMarkerWithWaitList(handle.get(), 0, nullptr, &end) == CL_SUCCESS)
      ends_soon(Event(device, end));
    return;
  }
  std::unique_lock<std::mutex> lock = settle();
  const bool held = holds.any_open(device);
  const EventHandle unheld = before_holds;
  lock.unlock();
  if (!held) {
    const uint64_t earlier = unfinished.exchange(0);
    clFinish(handle.get());
    note_finished(earlier);
  } else if (cl_event event = unheld.get()) {
    clWaitForEvents(1, &event);
  }
}

Event detail::start_kernel(const Queue& queue, const Kernel& kernel, const Grid& asked,
                           Span<const Argument> arguments) {
  KernelState& state = kernel.state();
  const std::lock_guard<std::mutex> lock(state.mutex);
  const std::vector<MemoryHandle> sub_buffers = bind_arguments(state, arguments);
  const Grid grid = state.history ? state.history->with_group(asked) : asked;
  const auto call = [&](cl_command_queue handle, cl_event* event) {
    return clEnqueueNDRangeKernel(handle, state.handle.get(), grid.dimensions, nullptr, grid.items.data(),
                                  grid.group[0] != 0 ? grid.group.data() : nullptr, 0, nullptr, event);
  };
  const auto launch = [&] {
    return enqueue(queue, {Category::kernel, state.name.c_str()}, call,
                   [&] { return concat("run ", state.name, " on ", describe(grid)); });
  };
  try {
    Event event = state.history ? state.history->in_turn(queue, grid, launch) : launch();
    for (size_t index = 0; index < arguments.size(); ++index) {
      const RawBuffer* buffer = buffer_of(arguments[index]);
      if (buffer && !only_reads(state.parameters[index])) WriteWatch::note_write(*buffer);
    }
    return event;
  } catch (const Error& failure) {
    if (!blames_the_kernel(failure.code())) throw;
    // Where the driver understates the kernel's limit, plan_grid() has let it try.
    const bool too_large = grid.group[0] * grid.group[1] * grid.group[2] > state.max_group_size;
    const std::string limit =
        concat(" This kernel's limit is ", state.max_group_size, " (CL_KERNEL_WORK_GROUP_SIZE).");
    throw LaunchRefused(failure.what() + (too_large ? limit : ""), failure.code(),
                        query_value<cl_program>(clGetKernelInfo, state.handle.get(), CL_KERNEL_PROGRAM));
  }
}

Queue::Queue(const Device& device, Profiling profiling)
    : state_(std::make_shared<detail::QueueState>(device, profiling)) {
  detail::drain_at_exit(state_);
}

Queue Queue::adopt(cl_command_queue queue) {
  detail::require_handle(queue, "Queue");
  static std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  detail::QueueHandle handle = detail::QueueHandle::retained(queue);
  if (auto known = detail::find_queue(queue)) return Queue(std::move(known));

  const Device device =
      Device::adopt(detail::query_value<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
                    detail::query_value<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE));
  Queue adopted(std::make_shared<detail::QueueState>(device, std::move(handle)));
  detail::drain_at_exit(adopted.state_);
  return adopted;
}

Event Queue::launch(const Kernel& kernel, const Range& range, Span<const detail::Argument> arguments) const {
  const detail::KernelState& state = kernel.state();
  if (state.recipe && state.recipe->edited) {
    detail::note_command();  // which stays unexplained, since the file may be edited again
    return launch(state.recipe->edited->kernel(state.name), range, arguments);
  }
  if (state.device != device())
    detail::require_same_device(device(), state.device, ("kernel " + state.name).c_str());
  const detail::Grid grid = detail::plan_grid(state, range);
  if (grid.empty()) {
    detail::check_arguments(state, arguments);
    return {};
  }

  if (state.facts.prints) std::fflush(stdout);
  Event event = detail::debugging() ? detail::checked_launch(*this, kernel, grid, arguments)
                                    : detail::start_on_slices(*this, kernel, grid, arguments);
  detail::explain_launch(kernel, range, arguments);

  // A driver holds printf's output until the kernel ends, and drops it if the process ends first.
  if (state.facts.prints && !state_->is_held()) finish();
  return event;
}

const Queue& Queue::after(const std::vector<Event>& events) const {
  std::vector<cl_event> handles;
  detail::Holds holds;
  for (const Event& event : events) {
    const std::optional<Device> owner = event.device();
    if (!owner) continue;
    detail::require_same_device(device(), *owner, "an event");
    event.flush();  // or this queue could wait for a command that is never sent
    if (cl_event handle = event.get()) handles.push_back(handle);
    holds.add(event.state()->holds());
  }
  if (handles.empty()) return *this;

  const std::unique_lock<std::mutex> lock = state().settle();
  if (holds.any_open(device()) && !state_->holds.any_open(device())) {
    cl_event marker = nullptr;
    check(clEnqueueMarkerWithWaitList(state_->handle.get(), 0, nullptr, &marker), "mark the queue");
    state_->before_holds = detail::EventHandle(marker);
  }
  state_->holds.add(holds);
  check(clEnqueueBarrierWithWaitList(state_->handle.get(), handles.size(), handles.data(), nullptr),
        "wait for events");
  return *this;
}

Event Queue::marker() const { return state().marker(); }

void Queue::flush() const {
  detail::note_command();
  check(clFlush(state().handle.get()), "flush the queue");
}

void Queue::finish() const {
  std::unique_lock<std::mutex> lock = state().settle();
  const std::vector<detail::Suspect> suspects = std::exchange(state_->unchecked, {});
  lock.unlock();
  const uint64_t earlier = state_->unfinished.exchange(0);
  check(clFinish(state_->handle.get()), "finish the queue's work");
  state_->note_finished(earlier);
  detail::check_guard_zones(suspects);
}

const Device& Queue::device() const { return state().device; }

// The caller may be about to add a command of their own.
cl_command_queue Queue::get() const {
  const std::unique_lock<std::mutex> lock = state().settle();
  state_->holds.add(detail::Holds::unknown());
  return state_->handle.get();
}

}  // namespace clkit
