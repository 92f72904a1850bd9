#include <clkit/algo/spmv/spmv.hpp>

#include <clkit/algo/reduce/reduce.hpp>
#include <clkit/algo/spmv/tiling.hpp>
#include <clkit/array/call_key.hpp>
#include <clkit/array/matrices.hpp>
#include <clkit/array/staging.hpp>
#include <clkit/tuning/kernel_table.hpp>

#include <algorithm>
#include <map>
#include <mutex>

namespace clkit::detail {

struct CsrState {
  struct Plan {
    Buffer<CsrTile> tiles;
    Buffer<CsrLongRow> long_rows;
    size_t segments;
    Buffer<uint32_t> pack{};  // the tiles, the row starts and the column indices
  };

  /// As JOINS and PACKED in spmv_groups.cl. The code for joining slows the kernel down.
  enum Form { plain, joining, packed };

  size_t rows, columns;
  Buffer<uint32_t> row_starts, column_indices;
  RawBuffer values;
  Form form;

  // There is more than one plan only while tuning rows are being compared.
  mutable std::mutex mutex{};
  mutable std::map<const TunedProgram*, Plan> plans{};
};

namespace {

// A group takes whole rows, up to ENTRIES entries and ROWS rows for each of its work-items.
const TuningTable table{"spmv",
                        "clkit/algo/spmv/",
                        {{"nvidia", "spmv_groups.cl", "GROUP=128 ENTRIES=8 ROWS=2"},
                         {"cpu", "spmv_cpu.cl", "GROUP=1 ENTRIES=32768 ROWS=32768"},
                         {"portable", "spmv_groups.cl", "GROUP=64 ENTRIES=8 ROWS=2"}}};

/// As in tile.h.
struct Places {
  uint64_t row_starts, columns, values, x, y;
  uint64_t x_step, y_step, segment_step;
};

CsrState::Form form_for(const Device& device, const std::vector<uint32_t>& row_starts) {
  if (device.traits().target == Target::cpu) return CsrState::plain;
  if (longest_row(row_starts) > 4096)
    return device.traits().nvidia_sm > 0 ? CsrState::joining : CsrState::plain;
  return row_starts.size() + row_starts.back() <= 1 << 22 ? CsrState::packed : CsrState::plain;
}

const TunedProgram& program_for(const Queue& queue, const CsrState& a) {
  return tuned_program(queue.device(), table,
                       {{"T", a.values.type().name()},
                        {"JOINS", a.form == CsrState::joining},
                        {"PACKED", a.form == CsrState::packed}});
}

CsrState::Plan make_plan(const Queue& queue, const TunedProgram& program, const CsrState& a,
                         const std::vector<uint32_t>& row_starts) {
  const auto for_group = [&](const char* field) {
    return std::min<size_t>(program.group() * program[field], UINT16_MAX);
  };
  const CsrTiling tiling =
      cut_into_tiles(row_starts, for_group("ENTRIES"), for_group("ROWS"), a.form != CsrState::packed);
  CsrState::Plan plan{queue.upload(tiling.tiles), queue.upload(tiling.long_rows), tiling.segments};
  if (a.form != CsrState::packed) return plan;

  const Buffer<uint32_t> tiles = plan.tiles.as<uint32_t>();
  plan.pack = {queue.device(), tiles.size() + a.row_starts.size() + a.column_indices.size()};
  size_t end = 0;
  for (const Buffer<uint32_t>& part : {tiles, a.row_starts, a.column_indices}) {
    queue.copy(part, plan.pack.slice(end, part.size()));
    end += part.size();
  }
  queue.marker().wait();  // other queues may use it
  return plan;
}

const CsrState::Plan& plan_for(const Queue& queue, const TunedProgram& program, const CsrState& a) {
  const std::lock_guard<std::mutex> lock(a.mutex);
  if (a.plans.count(&program) == 0)
    a.plans.emplace(&program, make_plan(queue, program, a, queue.download(a.row_starts)));
  return a.plans.at(&program);
}

void check_row_starts(const Checks& checks, const std::vector<uint32_t>& starts, size_t entries) {
  if (starts.front() != 0)
    checks.refuse(concat("row_starts begins with ", starts.front(), ", but must count from 0"));
  if (const auto fall = std::is_sorted_until(starts.begin(), starts.end()); fall != starts.end())
    checks.refuse(
        concat("row_starts falls from ", fall[-1], " to ", *fall, " at index ", fall - starts.begin()));
  if (starts.back() != entries)
    checks.refuse(concat("row_starts ends with ", starts.back(), ", but there are ", entries, " values"));
}

void check_columns(const Checks& checks, const Queue& queue, const Buffer<uint32_t>& indices,
                   uint64_t columns) {
  if (indices.empty() || reduce(queue, indices, Operator::max()) < columns) return;
  const std::vector<uint32_t> all = queue.download(indices);
  const auto bad = std::find_if(all.begin(), all.end(), [&](uint32_t column) { return column >= columns; });
  checks.refuse(concat("column_indices[", bad - all.begin(), "] is ", *bad, ", but the matrix has ", columns,
                       " columns, which count from 0"));
}

Event multiply(const Queue& queue, const CsrState& a, const RawView& x, const RawView& y,
               const SpmvOptions& options) {
  const TunedProgram& program = program_for(queue, a);
  const CsrState::Plan& plan = plan_for(queue, program, a);
  const size_t vectors = y.shape()[0];
  Places places{a.row_starts.offset(), a.column_indices.offset(), a.values.offset(),   x.buffer.offset(),
                y.buffer.offset(),     x.layout.strides[0],       y.layout.strides[0], plan.segments};
  const auto run = [&](const RawBuffer& tiles, const auto&... more) {
    return queue.run(program.kernel("multiply"), in_groups(program, plan.tiles.size(), vectors), tiles,
                     a.values.whole(), x.buffer.whole(), y.buffer.whole(), places, options.alpha,
                     options.beta, more...);
  };
  if (a.form == CsrState::packed) {
    places.columns = plan.pack.size() - a.column_indices.size();
    places.row_starts = places.columns - a.row_starts.size();
    return run(plan.pack);
  }

  Workspace workspace(queue);
  const RawBuffer segment_sums = workspace.take(y.type(), vectors * plan.segments);
  const auto run_unpacked = [&](const auto&... more) {
    return run(plan.tiles, a.row_starts.whole(), a.column_indices.whole(), segment_sums, more...);
  };
  const bool may_join = a.form == CsrState::joining;
  const bool joins_at_once =
      may_join && vectors == 1 && plan.segments > 0 && plan.long_rows.size() <= 8 * program.group();
  const auto arrivals = joins_at_once ? workspace.keep_zeros("arrivals", 1) : Buffer<uint32_t>();
  Event done = may_join ? run_unpacked(plan.long_rows, plan.long_rows.size(), arrivals) : run_unpacked();
  if (plan.segments == 0 || joins_at_once) return done;
  return queue.run(program.kernel("join_segments"),
                   cover(plan.long_rows.size(), vectors).groups(program.group()), plan.long_rows,
                   plan.long_rows.size(), segment_sums, y.buffer.whole(), places, options.alpha,
                   options.beta);
}

Event multiply_views(const Queue& queue, const CsrState& a, const RawView& x, const RawView& y,
                     const SpmvOptions& options) {
  Checks checks(queue.device(), "spmv");
  checks.require_type("x", x, {a.values.type()});
  checks.require_type("y", y, {a.values.type()});
  const Shape batch = y.rank() > 1 ? checks.batch_of("y", y, 1) : checks.batch_of("x", x, 1);
  const RawView from = checks.reads("x", x, batch_shape(batch, {a.columns}), batch.size());
  checks.reads("the matrix", a.values);
  const RawView to = checks.writes("y", y, batch_shape(batch, {a.rows}));

  Staging staging(queue);
  const RawView xs = staging.in_rows(from, 1, &Staging::input);
  const RawView ys =
      staging.in_rows(to, 1, options.beta == 0 ? &Staging::output : &Staging::input_and_output);
  // NVIDIA launches at most this many groups in the second dimension.
  constexpr size_t most_at_once = 65535;
  Event last;
  for (size_t first = 0; first < ys.shape()[0]; first += most_at_once) {
    const size_t end = std::min(first + most_at_once, ys.shape()[0]);
    last = with_fallback(queue, [&] {
      return multiply(queue, a, xs.sliced(0, first, end), ys.sliced(0, first, end), options);
    });
  }
  return staging.finish(last);
}

}  // namespace

// A later matrix at the same address finds that the buffers of the plan are gone.
void add_to(CallKey& key, const CsrState& a) { key.add(reinterpret_cast<uintptr_t>(&a)); }

void add_to(CallKey& key, const SpmvOptions& options) {
  const auto& [alpha, beta] = options;
  key.add(alpha, beta);
}

std::shared_ptr<CsrState> make_csr(const Queue& queue, size_t rows, size_t columns,
                                   const Buffer<uint32_t>& row_starts, const Buffer<uint32_t>& column_indices,
                                   const RawBuffer& values) {
  const Checks checks(queue.device(), "CsrMatrix");
  if (rows >= UINT32_MAX) checks.refuse(concat(rows, " rows are more than 32-bit indices can count"));
  checks.fit("row_starts", row_starts, {rows + 1});
  checks.fit("column_indices", column_indices, {values.size()});
  checks.require_arithmetic(values.type());
  const std::vector<uint32_t> starts = queue.download(row_starts);
  check_row_starts(checks, starts, values.size());
  check_columns(checks, queue, column_indices, columns);

  std::shared_ptr<CsrState> a(
      new CsrState{rows, columns, row_starts, column_indices, values, form_for(queue.device(), starts)});
  const TunedProgram& program = program_for(queue, *a);
  a->plans.emplace(&program, make_plan(queue, program, *a, starts));
  return a;
}

Event spmv(const Queue& queue, CsrState& a, const RawView& x, const RawView& y, const SpmvOptions& options) {
  return repeatable(multiply_views, queue, a, x, y, options);
}

}  // namespace clkit::detail
