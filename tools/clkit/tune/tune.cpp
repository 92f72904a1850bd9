#include "../command.hpp"
#include "trial.hpp"

#include <clkit/base/files.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/search.hpp>
#include <clkit/tuning/tuning_file.hpp>

#include <algorithm>
#include <cstdio>

namespace {

using clkit::concat;

/// The best row, from the one in use. Nothing, if this device does not use the table or has no knobs for its
/// kernel.
std::optional<clkit::TuningRow> best_row(const clkit::Queue& queue, const Trial& trial) {
  const Workload workload = trial.make(queue);
  workload.run();
  std::optional<clkit::TuningRow> row = clkit::row_in_use(queue.device(), trial.table);
  const auto knobs = std::find_if(trial.knobs.begin(), trial.knobs.end(), [&](const Knobs& candidate) {
    return row && candidate.file == row->file &&
           (!candidate.only_for_cpu || queue.device().traits().target == clkit::Target::cpu);
  });
  if (knobs == trial.knobs.end()) return std::nullopt;
  if (const clkit::Verdict verdict = workload.check(); !verdict.passed)
    throw clkit::Error(concat("the row in use for ", trial.table, " gives a wrong result: ", verdict.detail));

  const auto use = [&](const std::string& fields) {
    clkit::force_row(queue.device(), trial.table, row->file, fields);
  };
  const clkit::TuningResult result = clkit::detail::search(queue, trial.table, row->fields,
                                                           {knobs->knobs, use, workload.run, workload.check});
  clkit::force_row(queue.device(), trial.table, "", "");
  std::printf("%-20s %s\n", trial.table.c_str(), describe(result).c_str());
  std::fflush(stdout);
  row->fields = result.fields;
  return row;
}

int tune(int argc, char** argv) {
  std::string selector;
  bool help = false;
  const std::vector<clkit::Option> options = {
      clkit::option("device", selector, "an index, gpu, cpu, or part of a name; otherwise the best"),
      clkit::option("help", help, "print this text")};
  const std::vector<std::string> names = clkit::parse_options(argc, argv, options);
  if (help) {
    std::printf(
        "Searches for this device's fastest kernels, and saves them for the library.\n\n"
        "Usage: clkit tune [options] [ALGORITHM...]\n%s\nAlgorithms: %s\n",
        clkit::describe(options).c_str(), Trial::algorithm_names(/*tunable*/ true).c_str());
    return 0;
  }
  const std::vector<const Trial*> trials = Trial::chosen(names, /*tunable*/ true);

  const clkit::Queue queue(selector.empty() ? clkit::Device::best() : clkit::Device::find(selector));
  const std::string path = clkit::tuning_path(queue.device());
  if (path.empty()) throw clkit::InputError("CLKIT_TUNING is off, so nothing could be saved");
  if (!clkit::folder_of(path).empty()) clkit::make_folder(clkit::folder_of(path));
  clkit::require_writable(path);
  std::printf("Device: %s\n", describe(queue.device()).c_str());

  // Saved after each table, so that an interrupted run keeps what it has found.
  clkit::TuningFile file{clkit::tuning_owner(queue.device()), clkit::load_tuning(queue.device())};
  bool saved = false;
  for (const Trial* trial : trials) {
    const std::optional<clkit::TuningRow> best = best_row(queue, *trial);
    clkit::release_scratch(queue);
    if (!best) continue;
    const auto old =
        std::find_if(file.rows.begin(), file.rows.end(), [&](auto& row) { return row.key == trial->table; });
    (old == file.rows.end() ? file.rows.emplace_back() : *old) = *best;
    clkit::write_file(path, as_text(file));
    saved = true;
  }
  std::puts(saved ? concat("Saved in ", path).c_str()
                  : "This device's kernels for that have nothing to tune.");
  return 0;
}

const Command command("tune", "search for this device's fastest kernels, and save them", tune);

}  // namespace
