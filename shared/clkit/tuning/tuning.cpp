#include <clkit/tuning/tuning.hpp>

#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/program/replacements.hpp>
#include <clkit/tuning/tuning_file.hpp>

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <optional>

namespace clkit {
namespace {

using detail::CompiledRow;

template <class Value>
using ByDeviceAndName = std::map<std::pair<cl_device_id, std::string>, Value>;

constexpr size_t most_idle_contexts = 4;

/// What has been compiled for one device in one context.
struct Compiled {
  Device device;
  std::map<std::string, Program> programs{};     // by file and macros
  std::map<std::string, CompiledRow> choices{};  // by all that a choice depends on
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
  std::list<Compiled> compiled;  // the last to be used comes first
  std::string latest_key;  // kept for its memory, since every call makes one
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
    for (auto row = suited_.begin(); !chosen && row != suited_.end(); ++row)
      chosen = compile(*row, table_.rows[*row]);
    if (!chosen) throw_nothing_fits();
    registry().last_chosen[{device_.get(), name}] = {name, chosen->program.file(),
                                                     as_text(chosen->program.fields())};
    return *chosen;
  }

 private:
  bool serves(size_t row) const { return passed_over_ == 0 || (passed_over_ >> row & 1) == 0; }
  bool runs(size_t row) const {
    return rules_.empty() || !rules_[row].needs || rules_[row].needs(device_.traits());
  }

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
      const Program& program = registry().compiled_for(device_).programs.try_emplace(key, device_, path, all).first->second;
      if (fits(program, group)) return CompiledRow{{settings.file, fields, program}, row};
    }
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
  return &choices.emplace(key, Chooser(device, table, rules, passed_over, defines).choose())
              .first->second;
}

const TunedProgram& tuned_program(const Device& device, const TuningTable& table, const Defines& defines) {
  return detail::choose_row(device, table, {}, 0, defines)->program;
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
  all.forced.erase({device.get(), table});
  if (!file.empty()) all.forced[{device.get(), table}] = {"forced", file, fields};
}

}  // namespace clkit
