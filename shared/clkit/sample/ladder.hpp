#pragma once

#include <clkit/sample/sample.hpp>

namespace clkit {

/// One way to do a sample's work.
class Step {
 public:
  /// Runs before each run and outside its time, to restore an input that the step overwrites.
  Step& prepare(const Action& action);
  /// For a step whose result or work is not the ladder's.
  Step& check(const Callback<Verdict>& verify);
  Step& work(const Work& amount);
  /// Leaves the step out, with a line that gives the reason: "needs an NVIDIA GPU".
  Step& skip_if(bool condition, const std::string& reason);
  /// Leaves the step out unless --step names it.
  Step& too_slow_if(bool condition);

 private:
  friend class Ladder;

  std::string name_, obstacle_;
  Action run_, prepare_;
  Callback<Verdict> check_;
  std::optional<Work> work_;
  bool too_slow_ = false;
};

/// The steps of a sample, from naive to fast. Checks each, then times them all in one table.
/// --step=NAME leaves only that one.
class Ladder {
 public:
  explicit Ladder(Sample& sample);
  Ladder(const Ladder&) = delete;
  Ladder& operator=(const Ladder&) = delete;
  ~Ladder();

  /// The reference is good until the next add().
  Step& add(const std::string& name, const Action& run);

  /// For each step: poisons the outputs, prepares, runs, and records what `verify` says.
  void check(const std::vector<RawBuffer>& outputs, const Callback<Verdict>& verify = {});
  void time(const Work& work = {});

  /// The step whose result the outputs hold now.
  const std::string& last_step() const { return last_step_; }

 private:
  std::vector<const Step*> chosen_steps() const;

  Sample& sample_;
  std::vector<Step> steps_;
  std::string last_step_;
};

}  // namespace clkit
