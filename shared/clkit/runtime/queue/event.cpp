#include <clkit/runtime/event.hpp>

#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/queue/event_state.hpp>

#include <thread>

namespace clkit {
namespace {

std::shared_ptr<detail::EventHandle> create_user_event(const Device& device) {
  cl_int status;
  cl_event event = clCreateUserEvent(device.context(), &status);
  check(status, "make a user event");
  return std::make_shared<detail::EventHandle>(event);
}

cl_int status_of(cl_event event) {
  return detail::query_value<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

}  // namespace

void detail::EventState::settle() noexcept {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (!unmarked_) return;
  cl_event marker = nullptr;
  marker_status_ = clEnqueueMarkerWithWaitList(std::exchange(unmarked_, nullptr), 0, nullptr, &marker);
  handle_ = EventHandle(marker);
}

cl_event detail::EventState::handle() {
  settle();
  check(marker_status_, "follow a command");
  return handle_.get();
}

Event::Event(const Device& device, cl_event adopted)
    : state_(std::make_shared<detail::EventState>(device, detail::Holds::unknown(),
                                                  detail::EventHandle(adopted))) {}

Event Event::adopt(const Device& device, cl_event event) {
  detail::require_handle(event, "Event");
  detail::EventHandle handle = detail::EventHandle::retained(event);
  detail::require_context(device, detail::query_value<cl_context>(clGetEventInfo, event, CL_EVENT_CONTEXT),
                          "the event to adopt");
  return Event(std::make_shared<detail::EventState>(device, detail::Holds::unknown(), std::move(handle)));
}

cl_event Event::get() const { return state_ ? detail::usable(state(), "Event").handle() : nullptr; }

std::optional<Device> Event::device() const {
  if (!state_) return std::nullopt;
  return state_->device();
}

void Event::wait() const {
  if (cl_event event = get()) check(clWaitForEvents(1, &event), "wait for a command");
}

void Event::flush() const {
  if (!get() || status_of(get()) != CL_QUEUED) return;  // and its queue may be gone
  // Oclgrind's flush runs the queue to its end, which a UserEvent may hold back.
  if (state_->device().traits().simulator && !detail::safe_to_wait(state_->device())) return;
  const auto queue = detail::query_value<cl_command_queue>(clGetEventInfo, get(), CL_EVENT_COMMAND_QUEUE);
  if (queue) check(clFlush(queue), "flush a queue");
}

bool Event::done() const {
  if (!get()) return true;
  const cl_int status = status_of(get());
  if (status < 0) throw_status(status, "complete a command");
  if (status == CL_QUEUED) flush();
  return status == CL_COMPLETE;
}

double Event::seconds() const {
  if (!get()) return 0;
  wait();
  cl_ulong start = 0, end = 0;
  check(clGetEventProfilingInfo(get(), CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr),
        "time a command");
  check(clGetEventProfilingInfo(get(), CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr),
        "time a command");
  return (end - start) * 1e-9;
}

void Event::set_callback(void* data, void(CL_CALLBACK* function)(cl_event, cl_int, void*)) const {
  check(clSetEventCallback(get(), CL_COMPLETE, function, data), "set a callback");
}

bool detail::ends_soon(const Event& event) noexcept try {
  using namespace std::chrono_literals;
  for (auto waited = 10us; !event.done(); waited += waited / 8) {
    if (waited > 2s) return false;
    std::this_thread::sleep_for(waited / 8);
  }
  return true;
} catch (const Error&) {
  return true;  // it has failed, which its queue reports
}

UserEvent::UserEvent(const Device& device) : UserEvent(device, create_user_event(device)) {}

UserEvent::UserEvent(const Device& device, std::shared_ptr<detail::EventHandle> open)
    : Event(std::make_shared<detail::EventState>(device, detail::Holds(open), *open)),
      device_(device),
      open_(std::move(open)) {
  ++device.state().open_user_events;
}

void UserEvent::complete() noexcept {
  const std::shared_ptr<detail::EventHandle> open = std::atomic_exchange(&open_, {});
  if (!open || detail::forked()) return;
  clSetUserEventStatus(open->get(), CL_COMPLETE);
  --device_.state().open_user_events;
}

}  // namespace clkit
