#include <clkit/runtime/event.hpp>

#include <clkit/runtime/device_state.hpp>

namespace clkit {
namespace {

cl_event create_user_event(const Device& device) {
  cl_int status;
  cl_event event = clCreateUserEvent(device.context(), &status);
  check(status, "make a user event");
  return event;
}

}  // namespace

void Event::wait() const {
  if (cl_event event = get()) check(clWaitForEvents(1, &event), "wait for a command");
}

void Event::flush() const {
  if (!get()) return;
  const auto queue = detail::query_value<cl_command_queue>(clGetEventInfo, get(), CL_EVENT_COMMAND_QUEUE);
  if (queue) check(clFlush(queue), "flush a queue");
}

bool Event::done() const {
  if (!get()) return true;
  const auto status = detail::query_value<cl_int>(clGetEventInfo, get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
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
  if (!get()) return function(nullptr, CL_COMPLETE, data);
  check(clSetEventCallback(get(), CL_COMPLETE, function, data), "set a callback");
  flush();
}

UserEvent::UserEvent(const Device& device) : Event(device, create_user_event(device)) {
  ++device.state().open_user_events;
}

void UserEvent::complete() noexcept {
  if (!std::exchange(open_, false)) return;
  clSetUserEventStatus(get(), CL_COMPLETE);
  --device()->state().open_user_events;
}

}  // namespace clkit
