#include <clkit/runtime/debug/checked_launch.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/debug/assertions.hpp>
#include <clkit/runtime/debug/crash_report.hpp>
#include <clkit/runtime/memory/allocation.hpp>
#include <clkit/runtime/program/kernel_state.hpp>
#include <clkit/runtime/queue/queue_state.hpp>

#include <algorithm>
#include <list>

namespace clkit::detail {
namespace {

const char* const fault_advice =
    "It most likely used an address far outside its buffers; `make sanitize` shows the line.";

const RawBuffer* buffer_of(const Argument& argument) {
  const auto* buffer = static_cast<const RawBuffer*>(argument.object);
  return argument.kind == Argument::Kind::buffer && buffer && !buffer->empty() ? buffer : nullptr;
}

bool only_reads(const Parameter& parameter) {
  return parameter.is_const || parameter.kind == Parameter::Kind::constant;
}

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
  const int64_t size = parameter.type.known() ? parameter.type.size : suspect.buffer.type().size;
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

/// A slice has live data where its guard zones should be, so the kernel works on a copy that has them.
class StandIns {
 public:
  StandIns(const Queue& queue, const Kernel& kernel, Span<const Argument> arguments)
      : queue_(queue), arguments_(arguments.begin(), arguments.end()) {
    if (kernel.state().facts.in_library) return;  // those may keep an address for a later launch
    for (size_t index = 0; index < arguments.size(); ++index) {
      const RawBuffer* buffer = buffer_of(arguments[index]);
      if (!buffer || buffer->bytes() == buffer->allocation().bytes || is_shared(*buffer, arguments)) continue;
      const RawBuffer copy(buffer->device(), buffer->type(), buffer->size());
      queue.copy(Buffer<uint8_t>(*buffer), Buffer<uint8_t>(copy));
      copies_.push_back({*buffer, copy, !only_reads(kernel.parameters()[index])});
      arguments_[index].object = &copies_.back().copy;
    }
  }

  Span<const Argument> arguments() const { return {arguments_.data(), arguments_.size()}; }

  void copy_back() const {
    for (const StandIn& each : copies_) {
      if (each.written) queue_.copy(Buffer<uint8_t>(each.copy), Buffer<uint8_t>(each.slice)).wait();
    }
  }

 private:
  struct StandIn {
    RawBuffer slice, copy;
    bool written;
  };

  static bool is_shared(const RawBuffer& slice, Span<const Argument> arguments) {
    return 1 < std::count_if(arguments.begin(), arguments.end(), [&](const Argument& argument) {
             return buffer_of(argument) && buffer_of(argument)->overlaps(slice);
           });
  }

  const Queue& queue_;
  std::vector<Argument> arguments_;
  std::list<StandIn> copies_;
};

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
  if (queue.device().traits().cpu) crash_report.emplace(concat(launch, " faulted. ", fault_advice));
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
  if (grid.empty() || queue.state().is_held()) {
    Event event = start_kernel(queue, kernel, grid, arguments);
    if (grid.empty()) return event;
    const std::vector<Suspect> suspects = suspects_of(launch + " or a launch after it,", kernel, arguments);
    const std::lock_guard<std::mutex> lock(queue.state().order_mutex);
    queue.state().unchecked.insert(queue.state().unchecked.end(), suspects.begin(), suspects.end());
    return event;
  }

  static std::mutex one_at_a_time;
  const std::lock_guard<std::mutex> lock(one_at_a_time);
  start_kernel(queue, kernel, Grid{}, arguments);  // runs nothing, but checks the user's own arguments
  const StandIns stand_ins(queue, kernel, arguments);
  queue.finish();  // so that this launch is not blamed for an earlier command

  const std::vector<Suspect> suspects = suspects_of(launch, kernel, stand_ins.arguments());
  point_out_unwritten_inputs(kernel, suspects);
  Event event = run_to_the_end(queue, kernel, grid, stand_ins.arguments(), launch);
  stand_ins.copy_back();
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
