// A tuning table whose rows also say how to launch their kernels, and for which problems.
#pragma once

#include <clkit/tuning/fallback.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit {

/// The kernels of one algorithm. `Job` describes a call. The first row is used that has the device's
/// best key, finds the traits that it needs, serves the job, and that the driver accepts.
///
///     using Table = KernelTable<Job>;
///     const Table::File one_pass{"sum_nvidia.cl", launch_one_pass, groups_may_wait};
///     const Table table{"sum", "clkit/algo/sum/", {{"hopper", one_pass, "GROUP=256", {is_long}}, ...}};
///     table.run(queue, job, {{"T", "float"}});
template <class Job, class Launcher = Event (*)(const Queue&, const TunedProgram&, const Job&)>
class KernelTable {
 public:
  struct File {
    const char* name;
    Launcher launcher;                       // whatever the host must know of this file's kernels
    bool (*needs)(const Traits&) = nullptr;  // if null, it runs anywhere
  };

  struct Sizes {
    bool (*include)(const Device&, const Job&) = nullptr;  // if null, all
    const char* name = nullptr;  // in tuning files and for force_row; if null, the table's
  };

  struct Row {
    const char* key;
    File file;
    const char* fields;
    Sizes sizes = {};
  };

  struct Choice {
    const TunedProgram& program;
    const Launcher& launcher;
  };

  KernelTable(const char* name, const char* folder, std::vector<Row> rows)
      : table_{name, folder, {}}, rows_(std::move(rows)) {
    for (const Row& row : rows_) {
      table_.rows.push_back({row.key, row.file.name, row.fields});
      rules_.push_back({row.sizes.name ? row.sizes.name : name, row.file.needs});
    }
  }

  /// Compiles the row for this job with these further macros, once in a process.
  Choice choose(const Device& device, const Job& job, const Defines& defines = {}) const {
    uint64_t passed_over = 0;
    for (size_t i = 0; i < rows_.size(); ++i) {
      if (rows_[i].sizes.include && !rows_[i].sizes.include(device, job)) passed_over |= uint64_t{1} << i;
    }
    const detail::CompiledRow* compiled = detail::choose_row(device, table_, rules_, passed_over, defines);
    return {compiled->program, rows_[compiled->row].file.launcher};
  }

  /// Also takes the next row if the driver will not launch this one. Around choose(), with_fallback() does
  /// so.
  Event run(const Queue& queue, const Job& job, const Defines& defines = {}) const {
    return detail::with_fallback(queue, [&] {
      const Choice choice = choose(queue.device(), job, defines);
      return choice.launcher(queue, choice.program, job);
    });
  }

 private:
  TuningTable table_;
  std::vector<Row> rows_;
  std::vector<detail::RowRules> rules_;
};

/// What a File may need.
inline bool groups_may_wait(const Traits& traits) { return traits.groups_may_wait; }
template <int Least>
bool nvidia_from(const Traits& traits) {
  return traits.nvidia_sm >= Least;
}

/// This many groups of the row's GROUP work-items along x, for each of `y` and `z`.
inline Range in_groups(const TunedProgram& program, size_t groups, size_t y = 1, size_t z = 1) {
  return Range{groups * program.group(), y, z}.groups(program.group());
}

}  // namespace clkit
