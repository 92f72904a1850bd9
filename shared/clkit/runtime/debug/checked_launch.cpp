#include <clkit/runtime/debug/checked_launch.hpp>

#include <clkit/base/host.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/debug/assertions.hpp>
#include <clkit/runtime/debug/crash_report.hpp>
#include <clkit/runtime/memory/allocation.hpp>
#include <clkit/runtime/program/kernel_state.hpp>
#include <clkit/runtime/queue/queue_state.hpp>
#include <clkit/runtime/queue/slices.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

const char* const fault_advice =
    "It most likely used an address far outside its buffers; `make sanitize` shows the line.";

/// Writable ones first: if a buffer is passed twice, they are the ones to blame.
std::vector<Suspect> suspects_of(const std::string& launch, const Kernel& kernel,
                                 Span<const Argument> arguments) {
  std::vector<Suspect> suspects;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const RawBuffer* buffer = buffer_of(arguments[index]);
    if (buffer) suspects.push_back({launch, kernel.parameters()[index], *buffer});
  }
  std::stable_partition(suspects.begin(), suspects.end(),
                        [](const Suspect& suspect) { return !only_reads(suspect.parameter); });
  return suspects;
}

std::string describe_overrun(const Suspect& suspect, const GuardZones::Damage& damage) {
  const Parameter& parameter = suspect.parameter;
  const int64_t size = parameter.type.size != 0 ? parameter.type.size : suspect.buffer.type().size;
  const int64_t start = suspect.buffer.byte_offset(), length = suspect.buffer.bytes() / size;
  const auto index_of = [&](int64_t byte) {
    return (byte < start ? byte - start - size + 1 : byte - start) / size;
  };
  const auto element = [&](int64_t index) { return concat(parameter.name, "[", index, "]"); };

  const int64_t first = index_of(damage.first), last = index_of(damage.last);
  const int64_t distance = first < 0 ? -first : last - length + 1;
  return concat(suspect.launch, " wrote outside `", parameter.declaration(), "`, which has ", length,
                " elements: ", element(first), first == last ? "" : " to " + element(last), ", ",
                damage.reaches_edge ? "at least " : "", distance,
                distance == 1 ? " element (" : " elements (", distance * size, " bytes) ",
                first < 0 ? "before its start" : "past its end",
                ". Check the index and its guard; `make sanitize` shows the line.");
}

// Only a notice: all bits set may be just what the program wrote.
void point_out_unwritten_inputs(const Kernel& kernel, const std::vector<Suspect>& suspects) {
  if (kernel.state().facts.in_library) return;
  for (const Suspect& suspect : suspects) {
    if (!only_reads(suspect.parameter) || !holds_only_poison(suspect.buffer)) continue;
    notice(concat(kernel.name(), " gets `", suspect.parameter.declaration(),
                  "` with every bit set, as in a new buffer. Was it ever written?"));
  }
}

Event run_to_the_end(const Queue& queue, const Kernel& kernel, const Grid& grid,
                     Span<const Argument> arguments, const std::string& launch) {
  std::optional<CrashReport> crash_report;
  if (queue.device().traits().cpu && !in_shared_object())
    crash_report.emplace(concat(launch, " faulted. ", fault_advice));
  std::optional<AssertionWatch> watch;
  if (kernel.state().facts.asserts) watch.emplace();

  Event event = start_kernel(queue, kernel, grid, arguments);
  std::optional<cl_int> fault;
  try {
    event.wait();
    check(clFinish(queue.state().handle.get()), "finish a kernel");  // some drivers print, or fail, only now
  } catch (const Error& failure) {
    fault = failure.code();
  }

  const std::string failed = watch ? watch->stop() : "";
  if (!failed.empty()) throw Error(concat(launch, " failed an assertion.\n", failed));
  if (!fault) return event;
  throw Error(concat(launch, " faulted: ", status_name(*fault), " (", *fault, "). ", fault_advice), *fault);
}

}  // namespace

Event checked_launch(const Queue& queue, const Kernel& kernel, const Grid& grid,
                     Span<const Argument> arguments) {
  const std::string launch = concat(kernel.name(), ", on ", describe(grid), ",");
  if (queue.state().is_held()) {
    Event event = start_on_slices(queue, kernel, grid, arguments);
    const std::vector<Suspect> suspects = suspects_of(launch + " or a launch after it,", kernel, arguments);
    const std::lock_guard<std::mutex> lock(queue.state().order_mutex);
    queue.state().unchecked.insert(queue.state().unchecked.end(), suspects.begin(), suspects.end());
    return event;
  }

  static std::mutex one_at_a_time;
  const std::lock_guard<std::mutex> lock(one_at_a_time);
  check_arguments(kernel.state(), arguments);
  // A slice or an adopted buffer has no guard zones. But the library's kernels may keep an address.
  const StandIns stand_ins(queue, kernel, arguments, /*guard*/ !kernel.state().facts.in_library);
  queue.finish();  // so that this launch is not blamed for an earlier command

  const std::vector<Suspect> suspects = suspects_of(launch, kernel, stand_ins.arguments());
  point_out_unwritten_inputs(kernel, suspects);
  Event event = run_to_the_end(queue, stand_ins.kernel(), grid, stand_ins.arguments(), launch);
  stand_ins.copy_back({}).wait();
  check_guard_zones(suspects);
  return event;
}

void check_guard_zones(const std::vector<Suspect>& suspects) {
  std::string first_overrun;
  for (const Suspect& suspect : suspects) {
    const std::optional<GuardZones>& guards = suspect.buffer.allocation().guards;
    const auto damage = guards ? guards->find_damage() : std::nullopt;
    if (damage && first_overrun.empty()) first_overrun = describe_overrun(suspect, *damage);
  }
  if (!first_overrun.empty()) throw Error(first_overrun);
}

}  // namespace clkit::detail
