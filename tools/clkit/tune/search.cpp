#include "search.hpp"

#include <clkit/tuning/tuning_file.hpp>

#include <algorithm>

namespace {

// Less than this is as likely to be noise.
constexpr double least_gain = 1.02;

class Search {
 public:
  Search(const clkit::Queue& queue, const Workload& workload, const clkit::TuningRow& start)
      : queue_(queue), workload_(workload), start_(start), outcome_{start, 0, 0, 0, 0} {}
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search() { clkit::force_row(queue_.device(), start_.key, "", ""); }

  void consider(const std::string& setting) {
    const std::string fields = clkit::change_fields(outcome_.row.fields, setting);
    if (fields == outcome_.row.fields) return;
    ++outcome_.tried;
    if (!is_right(fields)) {
      ++outcome_.rejected;
    } else if (beats_best(fields) &&
               beats_best(fields)) {  // twice, since a clock or a neighbour may have changed
      outcome_.row.fields = fields;
    }
  }

  Outcome finish() {
    outcome_.first_seconds = seconds(start_.fields);
    outcome_.seconds =
        outcome_.row.fields == start_.fields ? outcome_.first_seconds : seconds(outcome_.row.fields);
    if (outcome_.seconds >= outcome_.first_seconds)
      outcome_.row = start_, outcome_.seconds = outcome_.first_seconds;
    return outcome_;
  }

 private:
  void use(const std::string& fields) const {
    clkit::force_row(queue_.device(), start_.key, start_.file, fields);
  }

  // A setting may also fail to compile, or exceed the device's limits.
  bool is_right(const std::string& fields) const try {
    use(fields);
    return workload_.check().passed;
  } catch (const clkit::Error&) {
    return false;
  }

  double seconds(const std::string& fields) const {
    use(fields);
    return clkit::measure(queue_, workload_.run, 5).seconds;
  }

  bool beats_best(const std::string& fields) const {
    return least_gain * seconds(fields) < seconds(outcome_.row.fields);
  }

  const clkit::Queue& queue_;
  const Workload& workload_;
  clkit::TuningRow start_;
  Outcome outcome_;
};

}  // namespace

std::optional<Outcome> search(const clkit::Queue& queue, const Trial& trial) {
  const Workload workload = trial.make(queue);
  workload.run();
  const std::optional<clkit::TuningRow> start = clkit::row_in_use(queue.device(), trial.table);
  const auto knobs = std::find_if(trial.knobs.begin(), trial.knobs.end(), [&](const Knobs& candidate) {
    return start && candidate.file == start->file &&
           (!candidate.only_for_cpu || queue.device().traits().target == clkit::Target::cpu);
  });
  if (knobs == trial.knobs.end()) return std::nullopt;
  if (const clkit::Verdict verdict = workload.check(); !verdict.passed) {
    throw clkit::Error(
        clkit::concat("the row in use for ", trial.table, " gives a wrong result: ", verdict.detail));
  }

  const std::vector<std::string> settings = clkit::split(clkit::join(knobs->knobs, "|"), "|");
  clkit::Progress progress("tuning " + trial.table, settings.size());
  Search state(queue, workload, *start);
  for (size_t i = 0; i < settings.size(); ++i) {
    progress.update(i);
    state.consider(settings[i]);
  }
  return state.finish();
}
