#pragma once

#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>

#include <functional>

/// A problem that uses the table under trial.
struct Workload {
  std::function<void()> run;
  /// Poisons the output, runs, and compares with the host. A row is kept only if this passes, so
  /// it should cover awkward sizes too.
  std::function<clkit::Verdict()> check;
  clkit::Work work{};  // of one run, for the rates of `clkit selftest`
};

/// What may be changed in the rows of one kernel file. A knob lists its settings, "STAGES=3 | STAGES=4",
/// and a setting may name several fields that go together. Every combination must be safe to launch.
struct Knobs {
  std::string file;
  std::vector<std::string> knobs;
  bool only_for_cpu = false;  // where one file serves GPUs too; the first Knobs that apply are used
};

/// How `clkit tune` searches one table, and `clkit selftest` checks it. A source file defines one of these,
/// and so puts it on the list. One with no table is only checked.
struct Trial {
  using Make = std::function<Workload(const clkit::Queue& queue)>;

  Trial(const char* algorithm_name, const char* table_name, std::vector<Knobs> by_file, Make factory)
      : algorithm(algorithm_name), table(table_name), knobs(std::move(by_file)), make(std::move(factory)) {
    all().push_back(this);
  }

  static std::vector<const Trial*>& all() {
    static std::vector<const Trial*> trials;
    return trials;
  }

  /// Those of the algorithms named, or else all. `tunable` leaves out those with no table.
  static std::vector<const Trial*> chosen(const std::vector<std::string>& names, bool tunable);
  static std::string algorithm_names(bool tunable);

  std::string algorithm, table;
  std::vector<Knobs> knobs;
  Make make;
};

/// A size for a CPU or a board, or for a large GPU.
inline size_t suited(const clkit::Queue& queue, size_t small, size_t large) {
  return queue.device().traits().large ? large : small;
}

/// Sets every bit, so that an element that a variant does not write is noticed.
inline void poison(const clkit::Queue& queue, const clkit::RawBuffer& buffer) {
  queue.fill(clkit::Buffer<uint8_t>(buffer), UINT8_MAX);
}
