#pragma once

#include <clkit/runtime/program.hpp>

#include <optional>

namespace clkit {

/// A kernel file and its constants, for the devices whose Traits::tuning_keys hold `key`:
///
///     {"hopper", "gemm_pipeline.cl", "GROUP=128 TILE_M=128 TILE_N=128"}
///
/// Each field becomes a macro of the kernel. GROUP, the work-items of a group, is checked against
/// the limits of the device and of each kernel in the file.
struct TuningRow {
  std::string key, file, fields;
};

/// The rows of one algorithm. The first that suits the device and fits its limits is used. A
/// "portable" row always fits: its GROUP is halved until it does.
struct TuningTable {
  std::string name;
  std::string folder;  // where the rows' files are embedded: "clkit/algo/gemm/"
  std::vector<TuningRow> rows;
};

/// A row, compiled.
class TunedProgram {
 public:
  using Fields = std::vector<std::pair<std::string, size_t>>;

  TunedProgram(std::string file, Fields fields, Program program)
      : file_(std::move(file)), fields_(std::move(fields)), program_(std::move(program)) {}

  const std::string& file() const { return file_; }
  const Fields& fields() const { return fields_; }
  /// The value of one of the row's fields.
  size_t operator[](const char* field) const;
  /// The field GROUP, or 1 for a row without it.
  size_t group() const;
  Kernel kernel(const std::string& name) const { return program_.kernel(name); }
  const Program& program() const { return program_; }

 private:
  std::string file_;
  Fields fields_;
  Program program_;
};

// Newer GCCs guess that the result lives in `defines`, which is mostly a temporary.
#pragma GCC diagnostic push
#if __GNUC__ >= 13
#pragma GCC diagnostic ignored "-Wdangling-reference"
#endif
/// Compiles the device's row with these further macros. A row that `clkit tune` has saved comes first. The
/// result lasts as long as the process, or in an adopted context as long as a Queue there.
const TunedProgram& tuned_program(const Device& device, const TuningTable& table,
                                  const Defines& defines = {});
#pragma GCC diagnostic pop

/// The same as Program(device, file, defines), but compiled only once for each device and context.
Program cached_program(const Device& device, const std::string& file, const Defines& defines = {},
                       detail::Caller caller = CLKIT_CALLER);

/// The algorithms' compiled programs hold on to an adopted context, so that adopting it again compiles
/// nothing. This lets go of those whose context has no Queue left.
void release_programs();

/// The row that tuned_program last chose for this table, if it has been asked.
std::optional<TuningRow> row_in_use(const Device& device, const std::string& table);

/// A line for each row that a driver has refused in this process: which, and why.
std::vector<std::string> fallbacks();

/// Makes a table use this file and these fields on this device, whatever its rows say. A field that is
/// left out keeps its built-in value. An empty `file` goes back to the rows.
void force_row(const Device& device, const std::string& table, const std::string& file,
               const std::string& fields);

namespace detail {

/// What a KernelTable adds to a row.
struct RowRules {
  std::string name;
  bool (*needs)(const Traits&);
};

struct CompiledRow {
  TunedProgram program;
  size_t row;
  std::string table{};  // its name, if another row could take this one's place
};

/// Leaves out the rows whose bits are set in `passed_over`. `rules` is empty for a plain TuningTable.
const CompiledRow* choose_row(const Device& device, const TuningTable& table,
                              const std::vector<RowRules>& rules, uint64_t passed_over,
                              const Defines& defines);

/// Has later calls pass over the rows that were compiled to this program. False if none has a successor.
bool retire_rows(const Device& device, cl_program program, const std::string& reason);

}  // namespace detail
}  // namespace clkit
