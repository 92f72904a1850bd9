// On a GPU one line mostly takes one pass. Otherwise select counts what each tile
// keeps, scans the counts, and then copies.

#include <clkit/algo/select/select.hpp>

#include <clkit/algo/scan/scan.hpp>
#include <clkit/array/call_key.hpp>
#include <clkit/array/sequence.hpp>
#include <clkit/array/teams.hpp>

#include <algorithm>

namespace clkit {
namespace detail {
namespace {

struct Job {
  size_t lines, n;
  Sequence in;
  RawBuffer out, count;

  size_t tiles(const TunedProgram& program) const { return count_tiles(program, n, in.type().size); }

  Event copy_kept(const Queue& queue, const TunedProgram& program, const Buffer<uint64_t>& ends) const {
    return in.run(queue, program.kernel("copy_kept"), in_groups(program, tiles(program), lines), n,
                  out.whole(), out.offset(), count.whole(), count.offset(), ends.whole());
  }
};

Event by_lookback(const Queue& queue, const TunedProgram& program, const Job& job) {
  Workspace workspace(queue);
  return job.copy_kept(queue, program, lookback_states(queue, workspace, job.tiles(program)));
}

Event by_counting(const Queue& queue, const TunedProgram& program, const Job& job) {
  Workspace workspace(queue);
  const size_t tiles = job.tiles(program);
  const View<uint64_t> ends(workspace.take<uint64_t>(job.lines * tiles), Shape{job.lines, tiles});
  job.in.run(queue, program.kernel("count_kept"), in_groups(program, tiles, job.lines), job.n,
             ends.buffer.whole());
  if (tiles > 1) inclusive_scan(queue, ends, ends);
  return job.copy_kept(queue, program, ends.buffer);
}

using Table = KernelTable<Job>;

const Table::File lookback{"select_nvidia.cl", by_lookback, groups_may_wait},
    any_lookback{"select_gpu.cl", by_lookback, suits_any_lookback};
const Table::Sizes one_line{[](const Device&, const Job& job) { return job.lines == 1; }};
// With few waves of groups, a pause in the look-back only delays the end.
const Table::Sizes one_short_line{
    [](const Device&, const Job& job) { return job.lines == 1 && job.n <= 1 << 24; }, "select-short"};
const Table::Sizes one_long_line{
    [](const Device&, const Job& job) { return job.lines == 1 && job.n >= 1 << 16 && job.n <= UINT32_MAX; },
    "select-long"};
const Table table{"select",
                  "clkit/algo/select/",
                  {{"hopper", lookback, "GROUP=256 BYTES=208 AHEAD=0 CLKIT_PAUSE_NS=0", one_short_line},
                   {"hopper", lookback, "GROUP=256 BYTES=208 AHEAD=48 CLKIT_PAUSE_NS=600", one_line},
                   {"volta", lookback, "GROUP=256 BYTES=128 AHEAD=32 CLKIT_PAUSE_NS=300", one_line},
                   {"gpu", any_lookback, "GROUP=128 BYTES=208 WINDOW=16 PATIENCE=1000", one_long_line},
                   {"cpu", {"select_cpu.cl", by_counting}, "GROUP=1 BYTES=131072"},
                   {"portable", {"select_portable.cl", by_counting}, "GROUP=256 BYTES=48"}}};

Event run(const Queue& queue, const Job& job, const std::string& predicate) try {
  return job.in.run_row(queue, table, job, {{"T_BYTES", job.in.type().size}, {"PREDICATE", predicate}});
} catch (const Error& failure) {
  Expression alone = job.in.expression();
  alone.text = predicate;
  const auto is_hidden = [](const Operand& operand) { return operand.name == "x" || operand.name == "i"; };
  alone.operands.erase(std::remove_if(alone.operands.begin(), alone.operands.end(), is_hidden),
                       alone.operands.end());
  alone.operands.emplace_back("x", job.out);
  if (failure.code() == CL_BUILD_PROGRAM_FAILURE) look_for_mistake(queue.device(), alone, 1);
  throw;
}

Event plan_select(const Queue& queue, const Expression& in, const RawView& out, const std::string& predicate,
                  const std::vector<Operand>& operands, const RawView& count) {
  Checks checks(queue.device(), "select");
  if (const RawView* array = in.as_array()) {
    checks.require_wide_number("in", *array);
    checks.require_type("out", out, {array->type()});
  }
  checks.require_wide_number("out", out);
  checks.require_type("count", count, {element_type<uint64_t>});
  checks.require_arithmetic(out.type());
  if (trim(predicate).empty()) throw Error("select needs a predicate, such as \"x > 0\"", CL_INVALID_VALUE);

  Expression all = in;
  for (const Operand& operand : operands) {
    if (operand.name == "x" || operand.name == "i")
      checks.refuse("in a predicate x is the element and i its index, so no operand can have those names");
    all.operands.push_back(operand);
  }
  Shape shape = shape_of(checks, all);
  if (shape.empty()) shape = out.shape();  // an expression of numbers and the index
  all = checked(checks, all, shape);
  const size_t size = element_count(shape);
  const RawView kept =
      checks.writes("out", out.rank() == 1 && out.size() > size ? out.sliced(0, 0, size) : out, shape);
  const RawView counts =
      checks.writes("count", count, count.size() == 1 ? count.shape() : checks.batch_of("in", kept, 1));

  Staging staging(queue);
  const RawBuffer totals = staging.output(counts);
  if (size == 0) return staging.finish(queue.fill(Buffer<uint64_t>(totals), 0));
  const Job job{counts.size(),
                size / counts.size(),
                {queue.device(), staging, all, shape, out.type()},
                staging.input_and_output(kept),
                totals};
  return staging.finish(run(queue, job, predicate));
}

}  // namespace
}  // namespace detail

Event select(const Queue& queue, const Expression& in, const RawView& out, const std::string& predicate,
             const std::vector<Operand>& operands, const RawView& count) {
  return detail::repeatable(detail::plan_select, queue, in, out, predicate, operands, count);
}

size_t select(const Queue& queue, const Expression& in, const RawView& out, const std::string& predicate,
              const std::vector<Operand>& operands) {
  return detail::fetch_result<uint64_t>(
      queue, [&](const RawView& count) { select(queue, in, out, predicate, operands, count); });
}

}  // namespace clkit
