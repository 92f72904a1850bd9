#include <clkit/tuning/search.hpp>

#include <clkit/base/progress.hpp>
#include <clkit/tuning/tuning_file.hpp>

#include <map>

namespace clkit {
namespace {

// Less than this is as likely to be noise.
constexpr double least_gain = 1.02;

class Search {
 public:
  Search(const Queue& queue, const detail::Variants& variants) : queue_(queue), variants_(variants) {}

  /// `start` if it is right, or else the first that is, one setting away from it.
  void begin(const std::string& name, const std::string& start, const std::vector<std::string>& settings) {
    first_ = start;
    for (auto setting = settings.begin(); fault_of(first_); ++setting) {
      if (setting == settings.end())
        throw Error(
            concat("cannot tune ", name, ": no variant is right. With ", start, ": ", *fault_of(start)));
      first_ = change_fields(start, *setting);
    }
    result_.fields = first_;
  }

  void consider(const std::string& setting) {
    const std::string fields = change_fields(result_.fields, setting);
    if (fields == result_.fields || fault_of(fields)) return;
    // Twice, since a clock or a neighbour may have changed.
    if (beats_best(fields) && beats_best(fields)) result_.fields = fields;
  }

  TuningResult finish() {
    result_.tried = faults_.size();
    result_.first_seconds = seconds(first_);
    result_.seconds = result_.fields == first_ ? result_.first_seconds : seconds(result_.fields);
    if (result_.seconds >= result_.first_seconds) {
      result_.fields = first_;
      result_.seconds = result_.first_seconds;
    }
    return result_;
  }

 private:
  // A variant may also fail to compile, or exceed the device's limits.
  Verdict try_out(const std::string& fields) const try {
    variants_.use(fields);
    return variants_.check();
  } catch (const Error& failure) {
    return {false, failure.what()};
  }

  const std::optional<std::string>& fault_of(const std::string& fields) {
    const auto [entry, is_new] = faults_.try_emplace(fields);
    if (const Verdict verdict = is_new ? try_out(fields) : Verdict{true, ""}; !verdict.passed) {
      entry->second = verdict.detail;
      result_.rejected.push_back(concat(fields, ": ", verdict.detail.substr(0, verdict.detail.find('\n'))));
    }
    return entry->second;
  }

  double seconds(const std::string& fields) const {
    variants_.use(fields);
    return measure(queue_, variants_.run, 5).seconds;
  }

  bool beats_best(const std::string& fields) const {
    return least_gain * seconds(fields) < seconds(result_.fields);
  }

  const Queue& queue_;
  const detail::Variants& variants_;
  std::map<std::string, std::optional<std::string>> faults_;  // of each variant that has been tried
  std::string first_;
  TuningResult result_;
};

}  // namespace

TuningResult detail::search(const Queue& queue, const std::string& name, const std::string& start,
                            const Variants& variants) {
  const std::vector<std::string> settings = split(join(variants.knobs, "|"), "|");
  Progress progress("tuning " + name, settings.size());
  Search state(queue, variants);
  state.begin(name, start, settings);
  for (size_t i = 0; i < settings.size(); ++i) {
    progress.update(i);
    state.consider(settings[i]);
  }
  return state.finish();
}

std::string describe(const TuningResult& result) {
  return concat(describe_seconds(result.first_seconds), " -> ", describe_seconds(result.seconds), ", ",
                result.tried, " tried, ", result.rejected.size(), " rejected: ", result.fields);
}

}  // namespace clkit
