#include <clkit/sample/ladder.hpp>

#include <algorithm>

namespace clkit {

Step& Step::prepare(const Action& action) {
  prepare_ = action;
  return *this;
}

Step& Step::check(const Callback<Verdict>& verify) {
  check_ = verify;
  return *this;
}

Step& Step::work(const Work& amount) {
  work_ = amount;
  return *this;
}

Step& Step::skip_if(bool condition, const std::string& reason) {
  if (condition) obstacle_ = reason;
  return *this;
}

Step& Step::too_slow_if(bool condition) {
  too_slow_ = condition;
  return *this;
}

Ladder::Ladder(Sample& sample) : sample_(sample) {}

Ladder::~Ladder() = default;

Step& Ladder::add(const std::string& name, const Action& run) {
  Step& step = steps_.emplace_back();
  step.name_ = name;
  step.run_ = run;
  return step;
}

std::vector<const Step*> Ladder::chosen_steps() const {
  const std::string& wanted = sample_.chosen_step();
  std::vector<const Step*> chosen;
  std::vector<std::string> names;
  for (const Step& step : steps_) {
    names.push_back(step.name_);
    if (lowercase(step.name_) == lowercase(wanted)) {
      if (!step.obstacle_.empty()) throw Unsupported(concat("the step ", step.name_, " ", step.obstacle_));
      return {&step};
    }
    if (step.obstacle_.empty() && !step.too_slow_) chosen.push_back(&step);
  }
  if (!wanted.empty()) throw InputError(concat("--step=", wanted, ": it must be one of ", join(names)));
  return chosen;
}

void Ladder::check(const std::vector<RawBuffer>& outputs, const Callback<Verdict>& verify) {
  const std::vector<const Step*> chosen = chosen_steps();
  for (const Step& step : steps_) {
    if (std::find(chosen.begin(), chosen.end(), &step) == chosen.end()) {
      if (!sample_.chosen_step().empty()) continue;
      sample_.print("Leaving out ", step.name_, ": it ",
                    step.obstacle_.empty() ? concat("is slow at this size; --step=", step.name_, " runs it")
                                           : step.obstacle_);
      continue;
    }
    const Callback<Verdict>& check = step.check_ ? step.check_ : verify;
    if (!check) throw Error(concat("the step ", step.name_, " has no check"));

    for (const RawBuffer& output : outputs) sample_.poison(output);
    if (step.prepare_) step.prepare_();
    step.run_();
    sample_.check(step.name_, check());
    last_step_ = step.name_;
  }
}

void Ladder::time(const Work& work) {
  for (const Step* step : chosen_steps()) {
    sample_.time(step->name_, step->work_.value_or(work), step->run_, step->prepare_);
    last_step_ = step->name_;
  }
}

}  // namespace clkit
