#include <clkit/tuning/tuning.hpp>

#include <clkit/base/files.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/program/embedded.hpp>
#include <clkit/runtime/program/replacements.hpp>
#include <clkit/runtime/queue/replay.hpp>
#include <clkit/tuning/tuning_file.hpp>

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>

namespace clkit {
namespace {

using detail::CompiledRow;

template <class Value>
using ByDeviceAndName = std::map<std::pair<cl_device_id, std::string>, Value>;

constexpr size_t most_idle_contexts = 4;

/// What has been compiled for one device in one context.
struct Compiled {
  Device device;
  std::map<std::string, Program> programs{};                           // by file and macros
  std::map<std::string, CompiledRow> choices{};                        // by all that a choice depends on
  std::set<cl_program> refused{};                                      // at a launch
  std::list<std::map<std::string, CompiledRow>::node_type> retired{};  // their choices, which may be in use
};

struct Registry {
  /// Lets go of the adopted contexts that have no Queue, but for the `kept` that were used last.
  void release_idle(size_t kept) {
    size_t idle = 0;
    compiled.remove_if([&](const Compiled& each) {
      return each.device.state().adopted && each.device.state().queues == 0 && ++idle > kept;
    });
  }

  Compiled& compiled_for(const Device& device) {
    const auto found = std::find_if(compiled.begin(), compiled.end(),
                                    [&](const Compiled& each) { return each.device == device; });
    if (found == compiled.end()) {
      release_idle(most_idle_contexts);
      compiled.push_front({device});
    } else {
      compiled.splice(compiled.begin(), compiled, found);
    }
    return compiled.front();
  }

  std::mutex mutex;
  std::map<cl_device_id, std::vector<TuningRow>> saved;
  ByDeviceAndName<TuningRow> forced, last_chosen;
  std::list<Compiled> compiled;                  // the last to be used comes first
  std::map<std::string, std::string> fallbacks;  // by table and file
  std::string latest_key;                        // kept for its memory, since every call makes one
};

// Never destroyed: a driver may be gone by the time that static destructors run.
Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
}

void append(std::string& key, const Defines& defines) {
  for (const Define& define : defines) key.append("\n").append(define.name).append(" ").append(define.value);
}

bool fits(const Program& program, size_t group) {
  const Traits& traits = program.device().traits();
  const std::vector<std::string> names = program.kernel_names();
  return std::all_of(names.begin(), names.end(), [&](const std::string& name) {
    const Kernel kernel = program.kernel(name);
    return kernel.local_memory() <= traits.static_local_memory &&
           (group <= kernel.max_group_size() || traits.understates_kernel_groups);
  });
}

bool may_fall_back() { return lowercase(environment("CLKIT_FALLBACK")) != "off"; }

/// The first error of a compiler's log, or else the first line.
std::string gist_of(const std::string& message) {
  const std::vector<std::string> lines = split(message, "\n");
  const auto error =
      std::find_if(lines.begin(), lines.end(), [](const auto& line) { return contains(line, "error"); });
  return trim(error == lines.end() ? lines.at(0) : *error);
}

void note_fallback(const std::string& table, const std::string& file, const std::string& reason) {
  const std::string line =
      concat(table, " uses slower kernels, since the driver refuses ", file, ": ", gist_of(reason));
  if (registry().fallbacks.try_emplace(concat(table, " ", file), line).second) notice(line);
}

/// Whether the error lies in a file of the user's, which no other row would mend.
bool blames_the_project(const Error& failure) {
  const std::string gist = gist_of(failure.what()), place = gist.substr(0, gist.find(':'));
  const std::vector<std::string> names = detail::project_file_names();
  return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
    return file_name_of(name) == file_name_of(place) && !starts_with(place, "clkit/");
  });
}

/// Finds the row for one call: a forced one, else a saved one, else the best that is built in.
class Chooser {
 public:
  Chooser(const Device& device, const TuningTable& table, const std::vector<detail::RowRules>& rules,
          uint64_t passed_over, const Defines& defines)
      : device_(device), table_(table), rules_(rules), passed_over_(passed_over), defines_(defines) {
    for (const std::string& key : device.traits().tuning_keys) {
      for (size_t row = 0; row < table.rows.size(); ++row) {
        if (table.rows[row].key == key && serves(row) && runs(row)) suited_.push_back(row);
      }
    }
  }

  CompiledRow choose() const {
    const std::string& name = rules_.empty() || suited_.empty() ? table_.name : rules_[suited_[0]].name;
    std::optional<CompiledRow> chosen = forced_row(name);
    if (chosen) return *chosen;

    chosen = saved_row(name);
    const bool is_saved = chosen.has_value();
    for (auto row = suited_.begin(); !chosen && row != suited_.end(); ++row)
      chosen = built_in_row(name, *row);
    if (!chosen) throw_nothing_fits();
    if (is_saved || chosen->row != suited_.back()) chosen->table = name;
    registry().last_chosen[{device_.get(), name}] = {name, chosen->program.file(),
                                                     as_text(chosen->program.fields())};
    return *chosen;
  }

 private:
  bool serves(size_t row) const { return passed_over_ == 0 || (passed_over_ >> row & 1) == 0; }
  bool runs(size_t row) const {
    return rules_.empty() || !rules_[row].needs || rules_[row].needs(device_.traits());
  }

  bool is_last(const TuningRow& row) const { return suited_.empty() || &row == &table_.rows[suited_.back()]; }

  [[noreturn]] void throw_nothing_fits() const {
    throw Error(concat("no tuning row of ", table_.name, " fits the limits of ", device_.name()),
                CL_OUT_OF_RESOURCES);
  }

  /// Whether `file`, as a tuning file or a program names it, is this row's, now or in an earlier release.
  bool is_file_of(size_t row, const std::string& file) const {
    return file == table_.rows[row].file || detail::was_named(table_.folder + table_.rows[row].file, file);
  }

  std::optional<CompiledRow> compile(size_t row, const TuningRow& settings) const {
    TunedProgram::Fields fields = parse_fields(settings.fields);
    size_t no_group = 1;
    const auto named =
        std::find_if(fields.begin(), fields.end(), [](auto& field) { return field.first == "GROUP"; });
    size_t& group = named == fields.end() ? no_group : named->second;

    for (; group > 0; group = settings.key == "portable" ? group / 2 : 0) {
      if (group > std::min(device_.info().max_group_size, device_.info().max_group_shape[0])) continue;
      Defines all = defines_;
      for (const auto& [name, value] : fields) all.emplace_back(name, value);
      const std::string path = table_.folder + settings.file;
      std::string key = path;
      append(key, all);
      Compiled& compiled = registry().compiled_for(device_);
      const Program& program = compiled.programs.try_emplace(key, device_, path, all).first->second;
      // The last row is tried all the same, and so gives the driver's own error.
      if (compiled.refused.count(program.get()) > 0 && !is_last(settings)) break;
      if (fits(program, group)) return CompiledRow{{settings.file, fields, program}, row};
    }
    return std::nullopt;
  }

  /// Nothing if it does not fit, or if the driver will not build it and does build the last row.
  std::optional<CompiledRow> built_in_row(const std::string& name, size_t row) const try {
    return compile(row, table_.rows[row]);
  } catch (const Error& failure) {
    if (row == suited_.back() || !may_fall_back() || blames_the_project(failure)) throw;
    compile(suited_.back(),
            table_.rows[suited_.back()]);  // a mistake in an operator or a formula shows here too
    note_fallback(name, table_.rows[row].file, failure.what());
    return std::nullopt;
  }

  /// The built-in row gives a value to each field that `changes` lacks.
  std::optional<CompiledRow> compile_changed(size_t row, const std::string& changes) const {
    return compile(row, {"", table_.rows[row].file, change_fields(table_.rows[row].fields, changes)});
  }

  /// Nothing if no row is forced, or if its file does not serve this job.
  std::optional<CompiledRow> forced_row(const std::string& name) const {
    const auto found = registry().forced.find({device_.get(), name});
    if (found == registry().forced.end()) return std::nullopt;
    const TuningRow& forced = found->second;

    std::vector<size_t> rows = suited_;
    for (size_t row = 0; row < table_.rows.size(); ++row) rows.push_back(row);
    rows.erase(
        std::remove_if(rows.begin(), rows.end(), [&](size_t row) { return !is_file_of(row, forced.file); }),
        rows.end());
    if (rows.empty() && !rules_.empty())
      throw Error(concat("no row of ", name, " has the file ", forced.file));
    const auto row = std::find_if(rows.begin(), rows.end(), [&](size_t each) { return serves(each); });
    if (!rows.empty() && row == rows.end()) return std::nullopt;
    if (!rows.empty() && !runs(*row))
      throw Unsupported(concat(forced.file, " needs what ", device_.name(), " does not have"));

    std::optional<CompiledRow> compiled =
        rows.empty() ? compile(0, forced) : compile_changed(*row, forced.fields);
    if (!compiled) throw_nothing_fits();
    return compiled;
  }

  /// Nothing if `clkit tune` saved none, or one for another kernel file than the device uses now.
  std::optional<CompiledRow> saved_row(const std::string& name) const try {
    const auto [place, is_new] = registry().saved.try_emplace(device_.get());
    if (is_new) place->second = load_tuning(device_);
    for (const TuningRow& saved : place->second) {
      if (saved.key == name && !suited_.empty() && is_file_of(suited_[0], saved.file))
        return compile_changed(suited_[0], saved.fields);
    }
    return std::nullopt;
  } catch (const Error& failure) {
    if (failure.code() != CL_BUILD_PROGRAM_FAILURE) throw;
    notice(concat("the saved tuning row of ", name, " does not compile here, so the built-in one is used"));
    return std::nullopt;
  }

  const Device& device_;
  const TuningTable& table_;
  const std::vector<detail::RowRules>& rules_;
  uint64_t passed_over_;
  const Defines& defines_;
  std::vector<size_t> suited_;  // best first
};

}  // namespace

size_t TunedProgram::operator[](const char* field) const {
  for (const auto& [name, value] : fields_) {
    if (name == field) return value;
  }
  throw Error(concat("the tuning row for ", file_, " has no field ", field));
}

size_t TunedProgram::group() const {
  for (const auto& [name, value] : fields_) {
    if (name == "GROUP") return value;
  }
  return 1;
}

const CompiledRow* detail::choose_row(const Device& device, const TuningTable& table,
                                      const std::vector<RowRules>& rules, uint64_t passed_over,
                                      const Defines& defines) {
  Registry& all = registry();
  const std::lock_guard<std::mutex> lock(all.mutex);
  std::string& key = all.latest_key;
  key.assign(table.name).append(" ").append(std::to_string(passed_over));
  for (const auto& [owner, row] : all.forced) {
    if (owner.first == device.get()) key += concat("\n", owner.second, " ", row.file, " ", row.fields);
  }
  append(key, defines);
  std::map<std::string, CompiledRow>& choices = all.compiled_for(device).choices;
  if (const auto found = choices.find(key); found != choices.end()) return &found->second;
  return &choices.emplace(key, Chooser(device, table, rules, passed_over, defines).choose()).first->second;
}

const TunedProgram& tuned_program(const Device& device, const TuningTable& table, const Defines& defines) {
  return detail::choose_row(device, table, {}, 0, defines)->program;
}

bool detail::retire_rows(const Device& device, cl_program program, const std::string& reason) {
  if (!may_fall_back()) return false;
  const std::lock_guard<std::mutex> lock(registry().mutex);
  Compiled& compiled = registry().compiled_for(device);
  bool any = false;
  for (auto next = compiled.choices.begin(); next != compiled.choices.end();) {
    const auto choice = next++;
    const CompiledRow& row = choice->second;
    if (row.program.program().get() != program || row.table.empty()) continue;
    note_fallback(row.table, row.program.file(), reason);
    compiled.retired.push_back(compiled.choices.extract(choice));
    any = true;
  }
  if (any) compiled.refused.insert(program), forget_calls();
  return any;
}

std::vector<std::string> fallbacks() {
  const std::lock_guard<std::mutex> lock(registry().mutex);
  std::vector<std::string> lines;
  for (const auto& [row, line] : registry().fallbacks) lines.push_back(line);
  return lines;
}

Program cached_program(const Device& device, const std::string& file, const Defines& defines,
                       detail::Caller caller) {
  std::string key = concat(caller.library, ":", file);
  append(key, defines);
  const std::lock_guard<std::mutex> lock(registry().mutex);
  return registry()
      .compiled_for(device)
      .programs.try_emplace(key, device, file, defines, "", caller)
      .first->second;
}

void release_programs() {
  const std::lock_guard<std::mutex> lock(registry().mutex);
  registry().release_idle(0);
}

std::optional<TuningRow> row_in_use(const Device& device, const std::string& table) {
  Registry& all = registry();
  const std::lock_guard<std::mutex> lock(all.mutex);
  const auto found = all.last_chosen.find({device.get(), table});
  return found == all.last_chosen.end() ? std::nullopt : std::optional(found->second);
}

void force_row(const Device& device, const std::string& table, const std::string& file,
               const std::string& fields) {
  Registry& all = registry();
  const std::lock_guard<std::mutex> lock(all.mutex);
  detail::forget_calls();
  all.forced.erase({device.get(), table});
  if (!file.empty()) all.forced[{device.get(), table}] = {"forced", file, fields};
}

}  // namespace clkit
