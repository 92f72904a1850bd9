#pragma once

#include <clkit/tuning/search.hpp>
#include <clkit/tuning/tuning.hpp>

#include <map>

namespace clkit {

/// A kernel file of yours, with macros whose best values are found by trying them. docs/tuning.md has more.
///
///     clkit::Tuner tuner(device, "blur", "blur.cl", {"GROUP=64 | GROUP=256", "ROWS=1 | ROWS=4"});
///     const auto launch = [&](const clkit::TunedProgram& variant) { queue.run(variant.kernel("blur"), ...);
///     }; if (!tuner.is_tuned()) tuner.tune(queue, launch, {out}, [&] { return clkit::compare(...); });
///     launch(tuner.best());
class Tuner {
 public:
  /// A knob lists its settings, and a setting may name several macros that go together. `name` tells apart
  /// the uses of one file. The rest is as for a Program.
  Tuner(const Device& device, std::string name, std::string file, std::vector<std::string> knobs,
        Defines defines = {}, std::string options = "", detail::Caller caller = CLKIT_CALLER);

  /// Whether tune() has run, now or in an earlier process, for this device, driver, source and arguments.
  bool is_tuned() const { return is_tuned_; }
  /// The variant that tune() has found, or else the one with each knob's first setting.
  const TunedProgram& best() { return variant(best_); }

  /// Searches from best(), and saves the result. For each variant it sets every bit of the outputs, launches,
  /// and asks `check`. One that does not compile, does not fit the device or is wrong is passed over.
  TuningResult tune(const Queue& queue, const Callback<void, const TunedProgram&>& launch,
                    const std::vector<RawBuffer>& outputs, const Callback<Verdict>& check);

  /// The file that holds the result. Empty if CLKIT_TUNING is "off".
  const std::string& path() const { return path_; }

 private:
  const TunedProgram& variant(const std::string& fields);
  void save() const;

  Device device_;
  std::string name_, file_;
  std::vector<std::string> knobs_;
  Defines defines_;
  std::string options_;
  detail::Caller caller_;
  std::string path_, best_;
  bool is_tuned_ = false;
  std::map<std::string, TunedProgram> variants_;  // by their fields
};

}  // namespace clkit
