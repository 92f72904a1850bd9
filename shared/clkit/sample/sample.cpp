#include <clkit/sample/sample.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/out_of_memory.hpp>
#include <clkit/runtime/trace.hpp>
#include <clkit/runtime/trace/trace_file.hpp>
#include <clkit/sample/peaks.hpp>
#include <clkit/sample/table.hpp>

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace clkit {
namespace {

enum ExitStatus { passed = 0, wrong_result = 1, bad_input = 2, device_error = 3, skipped = 77 };

/// The flags that every sample has.
struct CommonFlags {
  std::string device, step, trace;
  size_t size = 0, repeat = 0;
  uint64_t seed = 1;
  bool quick = false, csv = false, help = false, list_devices = false, ignored = false;

  std::vector<Option> options() {
    return {
        option("device", device, "an index, gpu, cpu, or part of a name; otherwise the best"),
        option("list-devices", list_devices, "list the devices, best first"),
        option("size", size, "the size of the problem; otherwise one that suits the device").between(1, 1e15),
        option("quick", quick, "a tiny problem, for tests and simulators"),
        option("seed", seed, "where the random data starts"),
        option("repeat", repeat, "how many measurements each time is the median of").between(1, 1e6),
        option("step", step, "run only this step, in a sample that has several"),
        option("csv", csv, "print the times as CSV, and the rest of the report on stderr"),
        output_file("trace", trace,
                    "write a Chrome trace of the kernels, transfers and builds, and sum them up"),
        option("help", help, "print this text"),
        option("qatest", ignored, "accepted and ignored, for old scripts"),
        option("noprompt", ignored, "accepted and ignored, for old scripts")};
  }
};

void put_line(std::FILE* stream, const std::string& line) {
  std::fprintf(stream, "%s\n", line.c_str());
  require_printed(stream);
}

[[noreturn]] void answer(const std::string& text) {
  put_line(stdout, text);
  std::exit(passed);
}

// The status tells of the failure even if these lines are lost.
int fail_with(const char* message, ExitStatus status) {
  std::fflush(stdout);
  std::fprintf(stderr, "error: %s\n", message);
  std::puts("FAILED");
  std::fflush(stdout);
  return status;
}

struct sigaction earlier_abort;

/// Drivers abort when the host refuses them memory, and errno is the only sign of that cause.
void explain_abort(int number) {
  if (errno == ENOMEM) {
    const auto say = [](int stream, std::string_view text) {
      return write(stream, text.data(), text.size());
    };
    say(STDERR_FILENO, "error: the host has too little memory left for the driver\n");
    say(STDOUT_FILENO, "FAILED\n");
    _exit(device_error);
  }
  sigaction(number, &earlier_abort, nullptr);
  std::raise(number);
}

}  // namespace

struct Sample::State {
  CommonFlags flags;
  std::optional<Queue> queue;
  std::optional<Peaks> peaks;
  Random random{0};
  size_t checks = 0, failures = 0;
  bool has_steps = false, in_table = false, has_csv_heading = false;
};

Sample::Sample(int argc, char** argv, const char* summary, const std::vector<Option>& options)
    : state_(std::make_unique<State>()) {
  require_printed(stdout);        // if it is closed, the next file to be opened would get the report
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write past `ulimit -f` fails as any other does
  CommonFlags& flags = state_->flags;
  const std::string help =
      concat(summary, "\n\nUsage: ", file_name_of(argv[0]), " [options]\n", describe(options),
             options.empty() ? "" : "\n", describe(flags.options()),
             "\nExit status: 0 passed, 1 wrong result, 2 bad option or file, 3 device error, 77 skipped.");

  std::vector<Option> all = flags.options();
  all.insert(all.begin(), options.begin(), options.end());
  const std::vector<std::string> others = parse_options(argc, argv, all);
  if (flags.help) answer(help);
  if (!others.empty()) throw InputError(concat("\"", others[0], "\" is not an option; --help lists them"));
  if (flags.list_devices) answer(list_devices());

  state_->random = Random(flags.seed);
  const Device chosen = flags.device.empty() ? Device::best() : Device::find(flags.device);
  struct sigaction on_abort {};
  on_abort.sa_handler = explain_abort;
  [[maybe_unused]] static const int once =
      sigaction(SIGABRT, &on_abort, &earlier_abort);  // after the driver's own
  if (!flags.trace.empty()) start_trace(flags.trace);
  state_->queue.emplace(chosen);
  print("Device: ", describe(device()));
}

Sample::~Sample() = default;

const Queue& Sample::queue() const { return *state_->queue; }

bool Sample::quick() const { return state_->flags.quick; }

size_t Sample::size(Sizes defaults) const {
  return state_->flags.size > 0 ? state_->flags.size : suited(defaults);
}

size_t Sample::suited(Sizes defaults) const {
  const Traits& traits = device().traits();
  if (quick() || traits.simulator) return defaults.quick;
  const bool has_room = traits.large && device().info().global_memory > (uint64_t{7} << 29);
  return has_room && peaks(device()).fp32 > 4e12 ? defaults.large : defaults.small;
}

uint64_t Sample::seed() const { return state_->flags.seed; }

Random& Sample::random() { return state_->random; }

const std::string& Sample::chosen_step() {
  state_->has_steps = true;
  return state_->flags.step;
}

void Sample::print_line(const std::string& line) const {
  const bool ends_table = std::exchange(state_->in_table, false) && !line.empty();
  put_line(state_->flags.csv ? stderr : stdout, ends_table ? "\n" + line : line);
}

void Sample::poison(const RawBuffer& buffer) const {
  // Under `make sanitize` a new buffer has every bit set too, and its copy still counts as unwritten.
  if (device().traits().simulator && environment("CLKIT_SANITIZE") == "on") {
    queue().copy(Buffer<uint8_t>(device(), buffer.bytes()), Buffer<uint8_t>(buffer));
    return;
  }
  // Drivers fill words faster than bytes.
  if ((buffer.bytes() | buffer.byte_offset()) % sizeof(uint32_t) == 0) {
    queue().fill(Buffer<uint32_t>(buffer), UINT32_MAX);
  } else {
    queue().fill(Buffer<uint8_t>(buffer), UINT8_MAX);
  }
}

bool Sample::check(const std::string& name, const Verdict& verdict) {
  ++state_->checks;
  state_->failures += !verdict.passed;
  print("Check ", name, verdict.passed ? ": ok" : ": WRONG",
        verdict.detail.empty() ? "" : " (" + verdict.detail + ")");
  return verdict.passed;
}

std::vector<size_t> Sample::spot_checks(const Shape& shape, size_t budget) const {
  const size_t count = element_count(shape);
  std::vector<size_t> positions(std::min(count, std::max<size_t>(budget, 2)));
  if (positions.size() == count) {
    for (size_t position = 0; position < count; ++position) positions[position] = position;
    return positions;
  }

  // Most mistakes sit at an edge, so every other position pins some of its axes to their ends.
  Random chooser(seed());
  for (size_t i = 0; i < positions.size(); ++i) {
    for (size_t length : shape) {
      const uint64_t choices[] = {chooser.below(length), 0, length - 1};
      positions[i] = positions[i] * length + choices[i % 2 == 0 ? 0 : chooser.below(3)];
    }
  }
  positions.front() = 0;
  positions.back() = count - 1;
  std::sort(positions.begin(), positions.end());
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  print("Checking a seeded sample of ", positions.size(), " of the ", count, " results, edges included.");
  return positions;
}

Timing Sample::time(const std::string& name, const Work& work, const Action& run, const Action& prepare) {
  const size_t asked = state_->flags.repeat;
  const bool once = asked == 0 && (quick() || device().traits().simulator);
  const Timing timing = measure(queue(), run, once ? 1 : asked, prepare);
  report(name, work, timing);
  return timing;
}

void Sample::report(const std::string& name, const Work& work, const Timing& timing) {
  const bool has_bound = work.memory_bytes + work.fp32_operations + work.fp64_operations > 0;
  if (has_bound && !quick() && !device().traits().simulator)
    state_->peaks =
        review_peaks(device(), state_->peaks ? *state_->peaks : peaks(device()), work, timing.seconds);
  const detail::TimeRow row{name, work, timing, state_->peaks ? &*state_->peaks : nullptr};

  if (state_->flags.csv) {
    if (!std::exchange(state_->has_csv_heading, true)) put_line(stdout, detail::csv_heading());
    put_line(stdout, detail::as_csv(row, device()));
  } else {
    if (!std::exchange(state_->in_table, true)) put_line(stdout, "\n" + detail::text_heading());
    put_line(stdout, detail::as_text(row));
  }
}

int Sample::finish() {
  queue().finish();
  if (!state_->has_steps && !state_->flags.step.empty()) throw InputError("--step: this sample has no steps");
  if (!detail::finish_trace())
    throw InputError("the trace is incomplete");  // now, so that the verdict comes last
  if (state_->in_table) print("");

  put_line(stdout, state_->failures > 0 ? "FAILED" : state_->checks > 0 ? "PASSED" : "Nothing was checked.");
  return state_->failures > 0 ? wrong_result : passed;
}

int report_failure() {
  stop_trace();
  try {
    throw;
  } catch (const Unsupported& missing) {
    std::printf("SKIPPED: %s\n", missing.what());
    std::fflush(stdout);
    return skipped;
  } catch (const InputError& failure) {
    return fail_with(failure.what(), bad_input);
  } catch (const OutOfMemory& failure) {
    return fail_with(failure.what(), bad_input);
  } catch (const std::bad_alloc&) {
    return fail_with("the host has too little memory for a problem of this size", bad_input);
  } catch (const std::length_error&) {
    return fail_with("the host cannot address a problem of this size", bad_input);
  } catch (const std::exception& failure) {
    return fail_with(failure.what(), device_error);
  }
}

}  // namespace clkit
