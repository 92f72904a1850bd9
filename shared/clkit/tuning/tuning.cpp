#include <clkit/tuning/tuning.hpp>

#include <clkit/tuning/tuning_file.hpp>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>

namespace clkit {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<std::pair<cl_device_id, std::string>, TuningRow> forced, last_compiled;
  std::map<cl_device_id, std::vector<TuningRow>> saved;
  std::map<std::pair<cl_device_id, std::string>, TunedProgram> programs;
};

// Never destroyed: a driver may be gone by the time that static destructors run.
Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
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

std::optional<TunedProgram> compile_row(const Device& device, const TuningTable& table, const TuningRow& row,
                                        const Defines& defines) {
  TunedProgram::Fields fields = parse_fields(row.fields);
  size_t no_group = 1;
  const auto named =
      std::find_if(fields.begin(), fields.end(), [](auto& field) { return field.first == "GROUP"; });
  size_t& group = named == fields.end() ? no_group : named->second;

  for (; group > 0; group = row.key == "portable" ? group / 2 : 0) {
    if (group > std::min(device.info().max_group_size, device.info().max_group_shape[0])) continue;
    Defines all = defines;
    for (const auto& [name, value] : fields) all.emplace_back(name, value);
    const Program program(device, table.folder + row.file, all);
    if (fits(program, group)) return TunedProgram(row.file, fields, program);
  }
  return std::nullopt;
}

std::vector<TuningRow> rows_for(const Device& device, const TuningTable& table) {
  std::vector<TuningRow> rows;
  for (const std::string& key : device.traits().tuning_keys) {
    std::copy_if(table.rows.begin(), table.rows.end(), std::back_inserter(rows),
                 [&](const TuningRow& row) { return row.key == key; });
  }
  return rows;
}

/// The row that `clkit tune` saved, over the best built-in row. That gives a value to any field that
/// is newer than the saved row, and drops a row for another kernel file than the device now uses.
std::optional<TuningRow> saved_row(const Device& device, const TuningTable& table) {
  const auto [place, is_new] = registry().saved.try_emplace(device.get());
  if (is_new) place->second = load_tuning(device);
  for (const TuningRow& saved : place->second) {
    if (saved.key != table.name) continue;
    const std::vector<TuningRow> rows = rows_for(device, table);
    if (rows.empty() || rows[0].file != saved.file) continue;
    return TuningRow{"saved", saved.file, change_fields(rows[0].fields, saved.fields)};
  }
  return std::nullopt;
}

std::optional<TunedProgram> compile_best_row(const Device& device, const TuningTable& table,
                                             const Defines& defines) {
  try {
    if (const std::optional<TuningRow> saved = saved_row(device, table)) {
      if (auto program = compile_row(device, table, *saved, defines)) return program;
    }
  } catch (const Error& failure) {
    if (failure.code() != CL_BUILD_PROGRAM_FAILURE) throw;
    notice(concat("the saved tuning row of ", table.name,
                  " does not compile here, so the built-in one is used"));
  }
  for (const TuningRow& row : rows_for(device, table)) {
    if (auto program = compile_row(device, table, row, defines)) return program;
  }
  return std::nullopt;
}

}  // namespace

size_t TunedProgram::operator[](const char* field) const {
  for (const auto& [name, value] : fields_) {
    if (name == field) return value;
  }
  throw Error(concat("the tuning row for ", file_, " has no field ", field));
}

const TunedProgram& tuned_program(const Device& device, const TuningTable& table, const Defines& defines) {
  Registry& all = registry();
  const std::lock_guard<std::mutex> lock(all.mutex);
  const auto forced = all.forced.find({device.get(), table.name});
  const bool is_forced = forced != all.forced.end();

  std::pair key(device.get(), table.name);
  if (is_forced) key.second += concat("\n", forced->second.file, " ", forced->second.fields);
  for (const Define& define : defines)
    key.second.append("\n").append(define.name).append(" ").append(define.value);
  if (const auto found = all.programs.find(key); found != all.programs.end()) return found->second;

  const std::optional<TunedProgram> program = is_forced ? compile_row(device, table, forced->second, defines)
                                                        : compile_best_row(device, table, defines);
  if (!program) {
    throw Error(concat("no tuning row of ", table.name, " fits the limits of ", device.name()),
                CL_OUT_OF_RESOURCES);
  }
  if (!is_forced)
    all.last_compiled[{device.get(), table.name}] = {table.name, program->file(), as_text(program->fields())};
  return all.programs.emplace(key, *program).first->second;
}

std::optional<TuningRow> row_in_use(const Device& device, const std::string& table) {
  Registry& all = registry();
  const std::lock_guard<std::mutex> lock(all.mutex);
  const auto found = all.last_compiled.find({device.get(), table});
  return found == all.last_compiled.end() ? std::nullopt : std::optional(found->second);
}

void force_row(const Device& device, const std::string& table, const std::string& file,
               const std::string& fields) {
  Registry& all = registry();
  const std::lock_guard<std::mutex> lock(all.mutex);
  all.forced.erase({device.get(), table});
  if (!file.empty()) all.forced[{device.get(), table}] = {"forced", file, fields};
}

}  // namespace clkit
