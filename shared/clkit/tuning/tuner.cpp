#include <clkit/tuning/tuner.hpp>

#include <clkit/base/files.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/tuning/tuning_file.hpp>

#include <algorithm>
#include <set>

namespace clkit {
namespace {

/// Each knob's first setting. Throws for any setting that is malformed, or names other macros than the first.
std::string first_settings(const std::vector<std::string>& knobs) {
  const auto macros_of = [](const std::string& setting) {
    std::set<std::string> macros;
    for (const auto& field : parse_fields(setting)) macros.insert(field.first);
    return macros;
  };
  std::string fields;
  for (const std::string& knob : knobs) {
    const std::vector<std::string> settings = split(knob, "|");
    const auto differs = [&](const std::string& setting) {
      return macros_of(setting) != macros_of(settings[0]);
    };
    if (settings.empty() || std::any_of(settings.begin(), settings.end(), differs)) {
      throw InputError(concat("each setting of the knob \"", knob,
                              "\" must give a value to the same macros, as in \"TILE=8 | TILE=16\""));
    }
    fields = change_fields(fields, settings[0]);
  }
  return fields;
}

}  // namespace

Tuner::Tuner(const Device& device, std::string name, std::string file, std::vector<std::string> knobs,
             Defines defines, std::string options, detail::Caller caller)
    : device_(device),
      name_(std::move(name)),
      file_(std::move(file)),
      knobs_(std::move(knobs)),
      defines_(std::move(defines)),
      options_(std::move(options)),
      caller_(caller),
      best_(first_settings(knobs_)) {
  const std::string identity = concat(name_, "\n", join(knobs_, "\n"), "\n", options_, "\n",
                                      Program::source_of(device, file_, defines_, options_, caller));
  path_ = detail::own_tuning_path(device, name_, hash_text(identity));
  const std::vector<TuningRow> saved = detail::load_tuning(device, path_, "Tuning it again");
  is_tuned_ = !saved.empty();
  if (is_tuned_) best_ = change_fields(best_, saved[0].fields);
}

const TunedProgram& Tuner::variant(const std::string& fields) {
  if (const auto found = variants_.find(fields); found != variants_.end()) return found->second;
  const TunedProgram::Fields values = parse_fields(fields);
  Defines all = defines_;
  for (const auto& [macro, value] : values) all.emplace_back(macro, value);
  return variants_.try_emplace(fields, file_, values, Program(device_, file_, all, options_, caller_))
      .first->second;
}

TuningResult Tuner::tune(const Queue& queue, const Callback<void, const TunedProgram&>& launch,
                         const std::vector<RawBuffer>& outputs, const Callback<Verdict>& check) {
  detail::require_same_device(queue.device(), device_, "the Tuner");
  const TunedProgram* current = nullptr;
  const auto use = [&](const std::string& fields) { current = &variant(fields); };
  const auto run = [&] { launch(*current); };
  const auto run_and_check = [&] {
    for (const RawBuffer& output : outputs) queue.fill(Buffer<uint8_t>(output), UINT8_MAX);
    run();
    return check();
  };
  TuningResult result = detail::search(queue, name_, best_, {knobs_, use, run, run_and_check});
  best_ = result.fields;
  is_tuned_ = true;
  if (!path_.empty()) save();
  return result;
}

// The result still serves this process, so a failure is only worth a notice.
void Tuner::save() const try {
  make_folder(folder_of(path_));
  const TuningRow row{"own", join(split(file_, " \t\r\n"), "_"), best_};
  write_file(path_, as_text(TuningFile{tuning_owner(device_), {row}}));
} catch (const InputError& failure) {
  notice(concat("the tuning of ", name_, " is not saved: ", failure.what()));
}

}  // namespace clkit
