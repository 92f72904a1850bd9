#include <clkit/algo/spmv/spmv.hpp>

#include <clkit/algo/arrays.hpp>
#include <clkit/algo/spmv/shares.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

#include <algorithm>
#include <map>
#include <mutex>

namespace clkit::detail {

struct CsrState {
  struct Plan {
    Buffer<CsrShare> shares;
    Buffer<CsrLongRow> long_rows;
    size_t pieces;
  };

  size_t rows, columns;
  Buffer<uint32_t> row_starts, column_indices;
  RawBuffer values;

  // There is more than one plan only while tuning rows are being compared.
  std::mutex mutex{};
  std::map<const TunedProgram*, Plan> plans{};
};

namespace {

// A group takes whole rows, up to ENTRIES entries and ROWS rows for each of its work-items.
const TuningTable table{"spmv",
                        "clkit/algo/spmv/",
                        {{"nvidia", "spmv_groups.cl", "GROUP=128 ENTRIES=8 ROWS=2"},
                         {"cpu", "spmv_cpu.cl", "GROUP=1 ENTRIES=32768 ROWS=32768"},
                         {"portable", "spmv_groups.cl", "GROUP=64 ENTRIES=8 ROWS=2"}}};

const TunedProgram& program_for(const Queue& queue, const CsrState& a) {
  return tuned_program(queue.device(), table, {{"T", a.values.type().name()}});
}

CsrState::Plan make_plan(const Queue& queue, const TunedProgram& program,
                         const std::vector<uint32_t>& row_starts) {
  const auto for_group = [&](const char* field) {
    return std::min<size_t>(program["GROUP"] * program[field], UINT16_MAX);
  };
  const CsrShares dealt = deal_shares(row_starts, for_group("ENTRIES"), for_group("ROWS"));
  return {queue.upload(dealt.shares), queue.upload(dealt.long_rows), dealt.pieces};
}

const CsrState::Plan& plan_for(const Queue& queue, const TunedProgram& program, CsrState& a) {
  const std::lock_guard<std::mutex> lock(a.mutex);
  if (a.plans.count(&program) == 0)
    a.plans.emplace(&program, make_plan(queue, program, queue.download(a.row_starts)));
  return a.plans.at(&program);
}

[[noreturn]] void refuse(const std::string& cause) { throw Error("CsrMatrix: " + cause, CL_INVALID_VALUE); }

void check_row_starts(const std::vector<uint32_t>& starts, size_t entries) {
  if (starts.front() != 0)
    refuse(concat("row_starts begins with ", starts.front(), ", but must count from 0"));
  if (const auto fall = std::is_sorted_until(starts.begin(), starts.end()); fall != starts.end()) {
    refuse(concat("row_starts falls from ", fall[-1], " to ", *fall, " at index ", fall - starts.begin()));
  }
  if (starts.back() != entries) {
    refuse(concat("row_starts ends with ", starts.back(), ", but there are ", entries, " values"));
  }
}

void check_column_indices(const Queue& queue, const TunedProgram& program, const CsrState& a) {
  const Buffer<uint32_t>& indices = a.column_indices;
  const Buffer<uint32_t> first_bad = queue.upload(std::vector<uint32_t>{UINT32_MAX});
  queue.run(program.kernel("find_bad_column"), cover(indices.size()), indices.whole(), indices.offset(),
            indices.size(), a.columns, first_bad);
  const uint32_t entry = queue.download(first_bad)[0];
  if (entry == UINT32_MAX) return;
  refuse(concat("column_indices[", entry, "] is ", queue.download(indices.slice(entry, 1))[0],
                ", but the matrix has ", a.columns, " columns, which count from 0"));
}

}  // namespace

std::shared_ptr<CsrState> make_csr(const Queue& queue, size_t rows, size_t columns,
                                   const Buffer<uint32_t>& row_starts, const Buffer<uint32_t>& column_indices,
                                   const RawBuffer& values) {
  if (rows >= UINT32_MAX) refuse(concat(rows, " rows are more than 32-bit indices can count"));
  require_shape("CsrMatrix: row_starts", row_starts, {rows + 1});
  require_shape("CsrMatrix: column_indices", column_indices, {values.size()});
  if (values.type() == element_type<double>) queue.device().require_fp64("a sparse matrix of doubles");
  const std::vector<uint32_t> starts = queue.download(row_starts);
  check_row_starts(starts, values.size());

  std::shared_ptr<CsrState> a(new CsrState{rows, columns, row_starts, column_indices, values});
  const TunedProgram& program = program_for(queue, *a);
  check_column_indices(queue, program, *a);
  a->plans.emplace(&program, make_plan(queue, program, starts));
  return a;
}

Event spmv(const Queue& queue, CsrState& a, const RawBuffer& x, const RawBuffer& y,
           const SpmvOptions& options) {
  require_shape("spmv: x", x, {a.columns});
  require_shape("spmv: y", y, {a.rows});
  require_apart("spmv: x and y", x, y);
  require_apart("spmv: the matrix's values and y", a.values, y);
  const TunedProgram& program = program_for(queue, a);
  const CsrState::Plan& plan = plan_for(queue, program, a);

  Workspace workspace(queue);
  const RawBuffer piece_sums = workspace.take(y.type(), plan.pieces);
  const size_t group = program["GROUP"];
  Event done = queue.run(program.kernel("multiply"), Range{plan.shares.size() * group}.groups(group),
                         plan.shares, a.row_starts.whole(), a.row_starts.offset(), a.column_indices.whole(),
                         a.column_indices.offset(), a.values.whole(), a.values.offset(), x.whole(),
                         x.offset(), piece_sums, y.whole(), y.offset(), options.alpha, options.beta);
  if (plan.pieces == 0) return done;
  return queue.run(program.kernel("join_pieces"), cover(plan.long_rows.size()), plan.long_rows,
                   plan.long_rows.size(), piece_sums, y.whole(), y.offset(), options.alpha, options.beta);
}

}  // namespace clkit::detail
