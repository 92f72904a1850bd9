#include "command.hpp"
#include "tune/trial.hpp"

#include <clkit/version.h>
#include <clkit/base/files.hpp>
#include <clkit/runtime/workspace.hpp>

#include <cstdio>

namespace {

using clkit::concat;

// A driver's message may name a file in the user's home. Each line is flushed, since a driver may crash next.
void print(std::string line) {
  const std::string home = clkit::environment("HOME");
  for (size_t at; home.size() > 1 && (at = line.find(home)) != std::string::npos;)
    line.replace(at, home.size(), "~");
  std::puts(line.c_str());
  std::fflush(stdout);
}

void print_heading(const clkit::Device& device) {
  print("clkit   " CLKIT_VERSION);
  print("Device  " + describe(device));
  print(concat("Driver  ", device.info().driver, ", ", device.info().version));
  print(concat("Rows    ", clkit::join(device.traits().tuning_keys), "\n"));
}

std::string rate_of(const clkit::Queue& queue, const Workload& workload) {
  const double seconds = clkit::measure(queue, workload.run, 3).seconds;
  const clkit::Work& work = workload.work;
  if (work.unit) return clkit::describe_rate(work.item_count / seconds, concat(" ", work.unit, "/s"));
  if (work.fp32_operations > 0) return clkit::describe_rate(work.fp32_operations / seconds, "FLOP/s");
  return work.memory_bytes > 0 ? clkit::describe_rate(work.memory_bytes / seconds, "B/s")
                               : clkit::describe_seconds(seconds);
}

struct Outcome {
  bool passed;
  std::string line;
};

/// Nothing if this device does not use the trial's table.
std::optional<Outcome> try_out(const clkit::Queue& queue, const Trial& trial) try {
  const Workload workload = trial.make(queue);
  workload.run();
  const std::optional<clkit::TuningRow> row = clkit::row_in_use(queue.device(), trial.table);
  if (!row && !trial.table.empty()) return std::nullopt;
  const std::string chosen = row ? concat(row->file, " ", row->fields) : "";
  const clkit::Verdict verdict = workload.check();
  if (!verdict.passed) return Outcome{false, concat("WRONG  ", chosen, ": ", verdict.detail)};
  return Outcome{
      true, clkit::trim(clkit::format("ok     %-18s %s", rate_of(queue, workload).c_str(), chosen.c_str()))};
} catch (const clkit::Error& failure) {
  return Outcome{false, concat("ERROR  ", std::string(failure.what()).substr(0, 400))};
}

int selftest(int argc, char** argv) {
  std::string selector;
  bool help = false;
  const std::vector<clkit::Option> options = {
      clkit::option("device", selector, "an index, gpu, cpu, or part of a name; otherwise the best"),
      clkit::option("help", help, "print this text")};
  const std::vector<std::string> names = clkit::parse_options(argc, argv, options);
  if (help) {
    std::printf(
        "Checks and times the algorithms on this device, and prints a report. It saves and sends nothing.\n\n"
        "Usage: clkit selftest [options] [ALGORITHM...]\n%s\nAlgorithms: %s\n\n"
        "Exit status: 0 if all are right, 1 if not.\n",
        clkit::describe(options).c_str(), Trial::algorithm_names(/*tunable*/ false).c_str());
    return 0;
  }
  const std::vector<const Trial*> trials = Trial::chosen(names, /*tunable*/ false);
  const clkit::Queue queue(selector.empty() ? clkit::Device::best() : clkit::Device::find(selector));
  print_heading(queue.device());

  size_t passed = 0, failed = 0;
  for (const Trial* trial : trials) {
    const std::optional<Outcome> outcome = try_out(queue, *trial);
    clkit::release_scratch(queue);
    if (!outcome) continue;
    ++(outcome->passed ? passed : failed);
    const std::string& name = trial->table.empty() ? trial->algorithm : trial->table;
    print(clkit::format("%-22s %s", name.c_str(), outcome->line.c_str()));
  }

  const std::vector<std::string> fallbacks = clkit::fallbacks();
  print(concat("\nFallbacks: ", fallbacks.empty() ? "none" : "\n  " + clkit::join(fallbacks, "\n  ")));
  print(concat(passed, " right, ", failed, " failed"));
  return failed == 0 ? 0 : 1;
}

const Command command("selftest", "check every algorithm on this device, and print a report", selftest);

}  // namespace
