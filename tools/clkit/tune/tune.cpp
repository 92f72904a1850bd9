#include "../command.hpp"
#include "search.hpp"

#include <clkit/base/files.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning_file.hpp>

#include <algorithm>
#include <cstdio>
#include <set>

namespace {

using clkit::concat;

std::string algorithm_names() {
  std::set<std::string> names;
  for (const Trial* trial : Trial::all()) names.insert(trial->algorithm);
  return clkit::join(names);
}

std::vector<const Trial*> chosen_trials(const std::vector<std::string>& names) {
  std::vector<const Trial*> chosen = names.empty() ? Trial::all() : std::vector<const Trial*>();
  for (const std::string& name : names) {
    const size_t before = chosen.size();
    std::copy_if(Trial::all().begin(), Trial::all().end(), std::back_inserter(chosen),
                 [&](const Trial* trial) { return trial->algorithm == name; });
    if (chosen.size() == before)
      throw clkit::InputError(concat("\"", name, "\" is not one of ", algorithm_names()));
  }
  return chosen;
}

void print(const Outcome& outcome) {
  std::printf("%-20s %10s -> %-10s %2zu tried, %zu rejected: %s\n", outcome.row.key.c_str(),
              clkit::describe_seconds(outcome.first_seconds).c_str(),
              clkit::describe_seconds(outcome.seconds).c_str(), outcome.tried, outcome.rejected,
              outcome.row.fields.c_str());
  std::fflush(stdout);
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
        clkit::describe(options).c_str(), algorithm_names().c_str());
    return 0;
  }
  const std::vector<const Trial*> trials = chosen_trials(names);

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
    const std::optional<Outcome> outcome = search(queue, *trial);
    clkit::release_scratch(queue);
    if (!outcome) continue;
    print(*outcome);
    const auto old =
        std::find_if(file.rows.begin(), file.rows.end(), [&](auto& row) { return row.key == trial->table; });
    (old == file.rows.end() ? file.rows.emplace_back() : *old) = outcome->row;
    clkit::write_file(path, as_text(file));
    saved = true;
  }
  std::puts(saved ? concat("Saved in ", path).c_str()
                  : "This device's kernels for that have nothing to tune.");
  return 0;
}

const Command command("tune", "search for this device's fastest kernels, and save them", tune);

}  // namespace
